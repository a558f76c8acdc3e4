"""How common a stem is in public skills and in English, so that rarity means something in a library of 3."""

import mmap
import os
from bisect import bisect_left
from math import log

PATH = os.path.join(os.path.dirname(__file__), "background.tsv")


class Usage:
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


class _Table(dict[str, Usage]):
    """Searches the sorted file in place: parsing it would take longer than the whole hook."""

    def __init__(self) -> None:
        with open(PATH, "rb") as file:
            self.text = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def line_after(self, offset: int) -> bytes:
        start = self.text.find(b"\n", offset) + 1
        return self.text[start : self.text.find(b"\n", start)] or b"\xff"

    def __missing__(self, stem: str) -> Usage:
        wanted = stem.encode()
        offset = bisect_left(range(len(self.text) - 1), wanted, key=self.line_after)
        found, *columns = self.line_after(offset).split(b"\t")
        usage = self[stem] = Usage(columns if found == wanted else [])
        return usage


usage = _Table().__getitem__
