"""Which names a registry, a site or a marketplace may offer.

A name goes into commands that a model reads, so it must leave no room for a paragraph. Real names reach eight
words, which a short order does too: outside a command, a name is always quoted as well.
"""

import re

from router.errors import UserError
from router.language.terms import stands_alone
from router.registry.package import is_registry_name, is_skill_name, parse_name

LONGEST_SITE = 200
MOST_SKILL_WORDS, MOST_PLACE_WORDS, MOST_WORDS = 8, 10, 14
MOST_COLONS = 1
_WORD = re.compile(r"[^-_.:/@]+")


def is_listed_name(pkg: str) -> bool:
    """owner/repo@skill or host.tld@skill."""
    place, _, skill = pkg.partition("@")
    if not is_registry_name(pkg) or not _is_short_skill(skill):
        return False
    if _words_in(place) > MOST_PLACE_WORDS or _words_in(pkg) > MOST_WORDS:
        return False
    return _kind_of(pkg) in ("git", "site")


def is_site_name(pkg: str) -> bool:
    """ADDRESS@skill, where the address is one of the user's `sources`, and may have a scheme and a port."""
    place, _, skill = pkg.partition("@")
    is_address = len(place) <= LONGEST_SITE and place.isprintable() and " " not in place
    return is_address and _is_short_skill(skill) and _kind_of(pkg) == "site"


def is_plugin_name(identifier: str) -> bool:
    """name@marketplace. It is printed for the user to type, with no quotation marks."""
    name, _, marketplace = identifier.partition("@")
    if not _is_short_skill(name) or not _is_short_skill(marketplace):
        return False
    return _words_in(identifier) <= MOST_WORDS


def _is_short_skill(skill: str) -> bool:
    if not is_skill_name(skill) or skill.count(":") > MOST_COLONS:
        return False
    return _words_in(skill) <= MOST_SKILL_WORDS


def _words_in(text: str) -> int:
    """Where a script has no spaces, a word is about three characters."""
    unspaced = 0 if text.isascii() else sum(map(stands_alone, text))
    return len(_WORD.findall(text)) + unspaced // 3


def _kind_of(pkg: str) -> str:
    try:
        return parse_name(pkg).kind
    except UserError:
        return ""
