"""Bounds the text that the slow patterns search, so that the largest package takes seconds."""

import re
from dataclasses import dataclass

MOST_SEARCHED = 750_000
_AROUND = 300
# A harmful command has one of these words. The search for them is fast.
_TRIGGER = re.compile(r"curl|wget|base64 -|/dev/tcp/|/bin/(?:ba)?sh|urlopen|Invoke-|DownloadString|iex\b")


@dataclass
class Excerpt:
    text: str
    is_whole: bool = False
    is_cut: bool = False  # There were more commands than it has room for.


def allowances(sizes: dict[str, int]) -> dict[str, int]:
    """Equal shares of MOST_SEARCHED, by path. What a small file does not need goes to the larger ones."""
    shares = {}
    left = MOST_SEARCHED
    for done, path in enumerate(sorted(sizes, key=sizes.__getitem__)):
        shares[path] = min(sizes[path], left // (len(sizes) - done))
        left -= shares[path]
    return shares


def excerpt_of(text: str, allowance: int) -> Excerpt:
    """All of a text that fits. Of a longer one, the lines that may hold a command."""
    if len(text) <= allowance:
        return Excerpt(text, is_whole=True)
    lines = []
    end = 0
    while allowance > 0 and (found := _TRIGGER.search(text, end)):
        before = text[max(0, found.start() - _AROUND) : found.start()].rpartition("\n")[2]
        after = text[found.start() : found.start() + _AROUND].partition("\n")[0]
        lines.append(before + after)
        allowance -= len(lines[-1])
        end = found.start() + len(after)
    return Excerpt("\n".join(lines), is_cut=allowance <= 0)
