"""The registry rows on this machine, indexed as installed skills are, with counts for BM25 beside."""

import os
from math import log
from zlib import crc32

from router.catalog import stamp
from router.index import Index
from router.index.library import Library
from router.index.profile import Profile
from router.index.view import View
from router.language.terms import key_of, stems, words
from router.registry.row import Row, unpack_row
from router.storage import home
from router.storage.cache import is_hash
from router.storage.tables import Tables, open_tables
from router.system.paths import abspath

COPIES = "registry"
MAIN_COPY = "index.json"
# Raise this when the index's sections, a row's fields or the rules for leaving a row out change.
FORMAT = 3
K1, B = 1.5, 0.75


def copies(index_file: str = "") -> list[str]:
    """The files that rows come from: the synced index or the one given, and each well-known source's."""
    names = sorted(os.listdir(home(COPIES))) if os.path.isdir(home(COPIES)) else []
    paths = [home(COPIES, name) for name in names if _is_a_copy(name)]
    if not index_file:
        return paths
    return [abspath(index_file), *(path for path in paths if path != home(COPIES, MAIN_COPY))]


def _is_a_copy(name: str) -> bool:
    return name == MAIN_COPY or (name.endswith(".json") and is_hash(name.removesuffix(".json")))


def row_index_path(files: list[str], installed: Library) -> str:
    """Changes with the files, and with the code and the lexicon that rows are profiled by."""
    state = ascii((FORMAT, [(path, stamp(path)) for path in files])).encode()
    return home("cache", "shelves", f"{installed.view.basis}-{crc32(state):08x}")


def open_row_index(files: list[str], installed: Library) -> "RowIndex | None":
    """None unless it has been built, and is as it was written."""
    path = row_index_path(files, installed)
    try:
        with open(f"{path}.stamp", encoding="ascii") as file:
            return RowIndex(open_tables(path), installed) if file.read() == ascii(stamp(path)) else None
    except (OSError, ValueError):
        return None


class RowIndex:
    def __init__(self, tables: Tables, installed: Library) -> None:
        self._tables = tables
        self.index = Index(tables)
        self.library = Library(self.index, installed.lexicon, View())

    def row(self, number: int) -> Row:
        return unpack_row(self._tables.item("rows", number))

    def row_of(self, profile: Profile) -> Row:
        return self.row(profile.entry.stamp[0])

    def lookup(self, identity: str) -> Row | None:
        for number in self._tables.postings("packages", key_of(identity))[2]:
            if str(self._tables.item("identities", number), "utf-8") == identity:
                return self.row(number)
        return None

    def search(self, phrase: str, most: int) -> list[tuple[float, int]]:
        """Relevance and number of the best rows: BM25 over the sum of the phrase's idf, unseen terms included."""
        damping = self._tables.array("bm25.damping")
        scores: dict[int, float] = {}
        summed_idf = 0.0
        for stem in dict.fromkeys(stems(words(phrase))):
            holders, _, numbers, counts = self._tables.postings("bm25", key_of(stem))
            idf = log(1 + (self.index.size - holders + 0.5) / (holders + 0.5))
            summed_idf += idf
            for number, count in zip(numbers, counts, strict=True):
                scores[number] = scores.get(number, 0) + idf * count * (K1 + 1) / (count + damping[number])
        # Rows are stored in the order of `pkg`, and copies by their installs, so that settles ties.
        best = sorted(sorted(scores), key=scores.__getitem__, reverse=True)[:most]
        return [(scores[number] / summed_idf, number) for number in best]
