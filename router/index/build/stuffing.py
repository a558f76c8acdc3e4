"""Keeps a long list of keywords from claiming subjects that the skill never speaks of."""

import re

from router.language.terms import stems, words

LONG_LIST = 20
# Prose is about a third function words; a list has next to none.
MOST_FUNCTION_WORDS = 0.2
LONGEST_ITEM = 6
# A skill may have nothing but a list to say what it is for, so the start of one always counts.
TRUSTED_ITEMS = 5
_SEPARATORS = re.compile(r"[,;:|/]| or | and ")


def without_stuffing(passages: list[str], body: str) -> list[str]:
    """The passages, with each long list cut down to the items that the skill's prose bears out."""
    lists = [passage for passage in passages if _is_long_list(passage)]
    if not lists:
        return passages
    prose = (text for text in (*passages, *body.split("\n")) if not _is_long_list(text))
    spoken_of = set(stems(words("\n".join(prose))))
    return [_borne_out(passage, spoken_of) if passage in lists else passage for passage in passages]


def _is_long_list(text: str) -> bool:
    if len(text) < 3 * LONG_LIST:
        return False
    said = [word for word in words(_SEPARATORS.sub(" ", text)) if word.isascii()]
    return len(said) >= LONG_LIST and len(stems(said)) >= (1 - MOST_FUNCTION_WORDS) * len(said)


def _borne_out(text: str, spoken_of: set[str]) -> str:
    parts = _SEPARATORS.split(text)
    items = [item for part in parts for item in (part.split() if len(part.split()) > LONGEST_ITEM else [part])]
    others = [
        item for item in items[TRUSTED_ITEMS:] if not item.isascii() or spoken_of.intersection(stems(words(item)))
    ]
    return ", ".join(items[:TRUSTED_ITEMS] + others) if len(others) < len(items[TRUSTED_ITEMS:]) else text
