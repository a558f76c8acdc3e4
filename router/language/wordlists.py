"""The word lists in words/, read on first use."""

import os

from router.system.paths import joinpath

FOLDER = joinpath(os.path.dirname(__file__), "words")
_loaded: dict[str, frozenset[str]] = {}


def lines(name: str) -> list[str]:
    with open(f"{FOLDER}/{name}.txt", "rb", buffering=0) as file:
        return [line for line in file.read().decode().splitlines() if line and line[0] != "#"]


def entries(name: str) -> frozenset[str]:
    """Several names, with + between them, give those lists together."""
    if name not in _loaded:
        _loaded[name] = frozenset(_read_entries(name))
    return _loaded[name]


def _read_entries(name: str) -> list[str] | frozenset[str]:
    first, _, others = name.partition("+")
    return entries(first) | entries(others) if others else ", ".join(lines(name)).split(", ")


def _openers(name: str) -> frozenset[str]:
    """The first words of the entries that have several."""
    if (key := f"{name} openers") not in _loaded:
        _loaded[key] = frozenset([entry.partition(" ")[0] for entry in entries(name) if " " in entry])
    return _loaded[key]


def phrase_length(name: str, words: list[str], start: int) -> int:
    """How many words of the list's longest entry stand at `start`; 0 if none does."""
    listed = entries(name)
    if words[start] not in _openers(name):
        return int(words[start] in listed)
    longest = 5 if words[start].isascii() else 10  # In Chinese and Japanese, each character is a word.
    for length in range(min(longest, len(words) - start), 0, -1):
        if " ".join(words[start : start + length]) in listed:
            return length
    return 0


def without(name: str, words: list[str]) -> list[str]:
    """The words that are no part of any of the list's entries."""
    if "".join(words).isascii():  # Only Chinese and Japanese entries of these lists have several words.
        return [word for word in words if word not in entries(name)]
    kept, at = [], 0
    while at < len(words):
        length = phrase_length(name, words, at)
        if not length:
            kept.append(words[at])
        at += length or 1
    return kept
