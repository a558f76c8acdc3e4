"""How common a stem is in public skills and in English, so that rarity means something in a library of 3."""

import mmap
import os
from bisect import bisect_left
from math import log

PATH = os.path.join(os.path.dirname(__file__), "frequency.tsv")
DICTIONARY = os.path.join(os.path.dirname(__file__), "dictionary.txt")
# A word that skills capitalise this often names a product or a format.
PROPER = 0.5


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
    """Searches a sorted file in place: parsing it would take longer than the whole hook."""

    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self._text = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def _line_after(self, offset: int) -> bytes:
        start = self._text.find(b"\n", offset) + 1
        return self._text[start : self._text.find(b"\n", start)] or b"\xff"

    def columns(self, stem: str) -> list[bytes]:
        """The stem's line, or nothing."""
        wanted = stem.encode()
        offset = bisect_left(range(len(self._text) - 1), wanted, key=self._line_after)
        found = self._line_after(offset).split(b"\t")
        return found if found[0] == wanted else []


class _Frequencies(dict[str, Frequency]):
    table = _SortedFile(PATH)

    def __missing__(self, stem: str) -> Frequency:
        found = self[stem] = Frequency(self.table.columns(stem)[1:])
        return found


frequency = _Frequencies().__getitem__


def is_real_word(stem: str) -> bool:
    return frequency(stem).is_known or bool(_SortedFile(DICTIONARY).columns(stem))
