"""The word lists in words/, read on first use."""

import os

FOLDER = os.path.join(os.path.dirname(__file__), "words")
_loaded: dict[str, frozenset[str]] = {}


def lines(name: str) -> list[str]:
    with open(f"{FOLDER}/{name}.txt", encoding="utf-8") as file:
        return [line for line in file.read().split("\n") if line and line[0] != "#"]


def entries(name: str) -> frozenset[str]:
    if name not in _loaded:
        _loaded[name] = frozenset(", ".join(lines(name)).split(", "))
    return _loaded[name]


def phrase_length(name: str, words: list[str], start: int) -> int:
    """How many words of the list's longest entry stand at `start`; 0 if none does."""
    listed = entries(name)
    for length in range(min(5, len(words) - start), 0, -1):
        if " ".join(words[start : start + length]) in listed:
            return length
    return 0
