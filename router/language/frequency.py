"""How common a stem is in public skills and in English: for rarity in a library of 3, and for telling typos."""

import os
from bisect import bisect_left
from math import log

from router.language.terms import stems
from router.storage.cache import Memo
from router.storage.tables import map_file
from router.system.paths import joinpath

PATH = joinpath(os.path.dirname(__file__), "frequency.tsv")
DICTIONARY = joinpath(os.path.dirname(__file__), "dictionary.txt")
# A word that skills capitalise this often names a product or a format.
PROPER = 0.5
# A search goes by halves down to a block of this many bytes, and then straight through it.
BLOCK, LONGEST_LINE = 1_024, 200
MOST_REMEMBERED = 8_000
SHORTEST_TYPO = 5


class Frequency:
    __slots__ = ("english_rarity", "headline_share", "is_known", "proper", "rarity", "skill_share")

    def __init__(self, columns: list[bytes]) -> None:
        anywhere, headline, zipf, capitalised = map(int, columns) if columns else (0, 0, 0, 60)
        self.is_known = bool(columns)
        self.skill_share = (anywhere + 5) / 10_000
        self.headline_share = (headline + 3) / 10_000
        self.english_rarity = min(1.0, max(0.0, (60 - zipf) / 30))
        self.proper = capitalised / 100  # Near 1 for the name of a product or a format.
        self.rarity = blend(self.skill_share, self.headline_share, self.english_rarity)


def blend(skill_share: float, headline_share: float, english_rarity: float) -> float:
    """An inverse document frequency: about 1 for "use", 3 for "deploy" and 6 for a word that nobody holds."""
    return 0.7 - 0.45 * log(skill_share) - 0.2 * log(headline_share) + 1.6 * english_rarity


class _SortedFile:
    """Searched where it lies: parsing it would take longer than the whole hook."""

    def __init__(self, path: str) -> None:
        self._text = map_file(path)
        self._blocks = range(len(self._text) // BLOCK)
        self._first_lines: dict[int, bytes] = Memo(self._first_line, len(self._blocks))
        self.line_end = b"\r\n" if self._text[-2:] == b"\r\n" else b"\n"  # Git may have checked it out either way.

    def columns(self, stem: str, ending: bytes) -> list[bytes]:
        """The stem's line, or nothing."""
        wanted = stem.encode()
        block = bisect_left(self._blocks, wanted, key=self._first_lines.__getitem__)
        start, end = max(0, block - 1) * BLOCK, (block + 1) * BLOCK + LONGEST_LINE
        found = self._text.find(b"\n" + wanted + ending, start, end)
        return self._line_after(found).split(b"\t") if found >= 0 else []

    def _first_line(self, block: int) -> bytes:
        return self._line_after(self._text.find(b"\n", block * BLOCK))

    def _line_after(self, line_break: int) -> bytes:
        return self._text[line_break + 1 : self._text.find(b"\n", line_break + 1)]


_FILES: dict[str, _SortedFile] = Memo(_SortedFile, 2)
_FREQUENCIES: dict[str, Frequency] = Memo(
    lambda stem: Frequency(_FILES[PATH].columns(stem, b"\t")[1:]), MOST_REMEMBERED
)
frequency = _FREQUENCIES.__getitem__


def is_real_word(stem: str) -> bool:
    return frequency(stem).is_known or bool(_FILES[DICTIONARY].columns(stem, _FILES[DICTIONARY].line_end))


def may_be_typo(word: str) -> bool:
    is_plain = SHORTEST_TYPO <= len(word) <= 25 and word.isalpha() and word.isascii()
    return is_plain and any(not is_real_word(stem) for stem in stems([word]))
