"""Picks the marketplace plugin, if any, that fits a phrase."""

from router.catalog import UNTAUGHT, Entry
from router.errors import UserError
from router.index import Index
from router.index.library import Library
from router.index.view import View
from router.registry.declines import declined
from router.registry.find.confidence import FOR_A_PHRASE, confidence_in
from router.registry.find.names import is_plugin_name
from router.registry.package import parse_name
from router.registry.policy import Policy
from router.registry.row import Row, parse_row

# What a word of the phrase earns, by where it stands.
IS_THE_NAME, IN_THE_NAME, IN_THE_DESCRIPTION = 10, 5, 1
LEAST_POINTS = 5
MOST_SCORED = 5


def best_plugin(
    phrase: str, plugins: list[tuple[str, str, list[str]]], installed: Library, policy: Policy
) -> Row | None:
    """Each plugin is its name@marketplace, its description, and the repositories behind it."""
    hidden = declined()
    candidates = []
    for identifier, description, origins in plugins:
        name = identifier.partition("@")[0]
        points = sum(_points(word, name.lower(), description.lower()) for word in phrase.split() if len(word) > 2)
        if points < LEAST_POINTS or not is_plugin_name(identifier) or identifier.lower() in hidden:
            continue
        if not any(_is_denied(origin, name, policy) for origin in origins):
            candidates.append((-points, identifier, name, description))
    for _, identifier, name, description in sorted(candidates)[:MOST_SCORED]:
        row = parse_row({"name": name, "pkg": identifier, "description": description})
        if _confidence(phrase, row, installed) >= FOR_A_PHRASE:
            return row
    return None


def _points(word: str, name: str, description: str) -> int:
    if word == name:
        return IS_THE_NAME
    if word in name:
        return IN_THE_NAME
    return IN_THE_DESCRIPTION if word in description else 0


def _is_denied(origin: str, name: str, policy: Policy) -> bool:
    try:
        return bool(policy.denial(parse_name(origin), (name,)))
    except UserError:
        return False


def _confidence(phrase: str, row: Row, installed: Library) -> float:
    # These load yaml, which a search that finds no plugin does not need.
    from router.catalog.skill import Skill
    from router.index.build.profiling import profile_of

    entry = Entry(row.name, "plugin", "", False, UNTAUGHT, ())
    profile = profile_of(entry, Skill(row.description), installed.lexicon)
    return confidence_in(phrase, profile, Library(Index(), installed.lexicon, View()))
