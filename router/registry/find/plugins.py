"""Picks the marketplace plugin, if any, that fits a phrase."""

from router.catalog.entry import UNTAUGHT, Entry
from router.errors import UserError
from router.index.library import Library
from router.index.store import Index
from router.registry.declines import declined, key_for
from router.registry.find.confidence import FOR_A_PHRASE, confidences
from router.registry.package import is_registry_name, parse_name
from router.registry.policy import Policy
from router.registry.row import Row

LEAST_POINTS = 5
MOST_SCORED = 5


def best_plugin(
    phrase: str, plugins: list[tuple[str, str, list[str]]], installed: Library, policy: Policy
) -> Row | None:
    pointed = sorted(
        (-_points(phrase, identifier, description), identifier, description, origins)
        for identifier, description, origins in plugins
    )
    hidden = declined()
    rows = [
        Row({"name": identifier.partition("@")[0], "pkg": identifier, "description": description})
        for points, identifier, description, origins in pointed
        if -points >= LEAST_POINTS and is_registry_name(f"plugins/{identifier}") and " " not in identifier
        if key_for(identifier) not in hidden and not any(_is_denied(o, identifier, policy) for o in origins)
    ][:MOST_SCORED]
    if not rows:
        return None
    from router.catalog.skill import Skill
    from router.index.build.profiling import profile_of

    entries = [Entry(row.name, "plugin", "", False, UNTAUGHT, ()) for row in rows]
    profiles = [
        profile_of(entry, Skill(row.description), installed.lexicon)
        for entry, row in zip(entries, rows, strict=True)
    ]
    sure = confidences(phrase, profiles, Library(Index(), installed.lexicon, installed.view))
    return next((row for row, confidence in zip(rows, sure, strict=True) if confidence >= FOR_A_PHRASE), None)


def _points(phrase: str, identifier: str, description: str) -> int:
    name, description = identifier.partition("@")[0].lower(), description.lower()
    said = [word for word in phrase.split() if len(word) > 2]
    return sum(10 if word == name else 5 if word in name else word in description for word in said)


def _is_denied(origin: str, identifier: str, policy: Policy) -> bool:
    try:
        return bool(policy.denial(parse_name(origin), (identifier.partition("@")[0],)))
    except UserError:
        return False
