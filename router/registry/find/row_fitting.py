"""Fits the index of a registry's rows in parts, so that memory does not grow with the registry.

It has the sections of an index of installed skills, with the rows themselves and counts for BM25 beside.
"""

import gc
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from router.catalog import UNTAUGHT, Entry
from router.index.build import fitting
from router.index.build.draft import Draft
from router.index.build.external_sort import ExternalSort
from router.index.build.progress import Progress
from router.index.build.tables import LONGEST_SPELLED, correctable, keys_near, list_sections
from router.index.build.workers import described_profiles
from router.index.profile import Profile
from router.language.terms import key_of, stems, words
from router.registry.find.row_index import K1, B
from router.registry.package import parse_name
from router.registry.row import Row

ROWS_AT_ONCE = 1_000


def write_row_index(
    path: str, rows: Iterable[Row], total: int, lexicon_path: str, scratch: Path, progress: Progress | None
) -> None:
    to_profile, to_store = itertools.tee(rows)
    # A row has no file, so its entry's stamp holds its number.
    jobs = (
        (Entry(row.name, "listed", "", False, UNTAUGHT, (number,)), row.description)
        for number, row in enumerate(to_profile)
    )
    made = described_profiles(jobs, lexicon_path, total)
    profiles = iter(progress(made, total)) if progress else made
    fit = _Fit(scratch)
    while batch := list(itertools.islice(profiles, ROWS_AT_ONCE)):
        fit.add(list(itertools.islice(to_store, len(batch))), batch)
        gc.collect()  # Each batch of profiles had a lexicon of its own, whose caches refer back to it.
    fit.write(path)


class _Fit:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._draft = Draft(scratch)
        self._links: dict[str, ExternalSort] = {}
        self._words = ExternalSort(scratch / "words")
        self._lengths: list[int] = []  # Each row's, in stems.
        self._strongest_term = 0.0

    def add(self, rows: list[Row], profiles: list[Profile]) -> None:
        terms = fitting.term_links(profiles)
        self._strongest_term = terms["weight"].max(initial=self._strongest_term)
        self._add_links("terms", terms)
        documents = [stems(words(f"{row.name} {row.description}")) for row in rows]
        tables = fitting.keys_by_table(profiles)
        tables["bm25"] = [dict(Counter(map(key_of, document))) for document in documents]
        identities = [parse_name(row.pkg).identity for row in rows]
        tables["packages"] = [{key_of(identity): 1.0} for identity in identities]
        for name, weighted_keys in tables.items():
            self._add_links(name, fitting.key_links(weighted_keys))
        self._words.add(_as_records(np.array(correctable(fitting.wording_of(profiles)), f"S{LONGEST_SPELLED}")))
        self._draft.append(fitting.profile_sections(profiles))
        self._draft.append(list_sections("rows", map(Row.packed, rows)))
        self._draft.append(list_sections("identities", map(str.encode, identities)))
        self._lengths += map(len, documents)

    def _add_links(self, name: str, links: fitting.Links) -> None:
        links["skill"] += len(self._lengths)
        self._links.setdefault(name, ExternalSort(self._scratch / name)).add(links)

    def write(self, path: str) -> None:
        for name, links in self._links.items():
            for some in links.ranges():
                self._add_postings(name, some)
        self._draft.append({"terms.strongest": np.array([self._strongest_term], float)})
        self._add_spelling()
        lengths = np.array(self._lengths, np.float64)
        if lengths.any():
            self._draft.append({"bm25.damping": K1 * (1 - B + B * lengths / lengths.mean())})
        self._draft.write(path)

    def _add_postings(self, name: str, links: fitting.Links) -> None:
        size = len(self._lengths)
        if name == "terms":
            self._draft.append(fitting.term_postings(links, size, self._strongest_term))
        elif name == "bm25":
            self._draft.append(fitting.key_postings(name, links, most=size, scale=1))
        else:
            self._draft.append(fitting.key_postings(name, links))

    def _add_spelling(self) -> None:
        near = ExternalSort(self._scratch / "near")
        for spellings in _distinct_keys(self._words):
            text = b" ".join(spellings)
            separator = b" " if self._draft.size("spelling.words") else b""
            self._draft.append({"spelling.words": np.frombuffer(separator + text, np.uint8)})
            near.add(_as_records(keys_near(text.decode().split())))
        for keys in _distinct_keys(near):
            self._draft.append({"spelling.near": keys})


def _as_records(keys: NDArray[Any]) -> NDArray[Any]:
    return keys.view([("key", keys.dtype)])


def _distinct_keys(records: ExternalSort) -> Iterator[NDArray[Any]]:
    return (np.unique(some["key"]) for some in records.ranges())
