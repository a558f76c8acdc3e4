"""Writes the files that router/storage/tables.py reads. Only builders import this."""

import marshal
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from router.language.spelling import near_keys
from router.storage.files import remove
from router.system.paths import replace_file

LONGEST_SPELLED = 25

Sections = dict[str, NDArray[Any]]


def write_tables(path: str, sections: Sections) -> None:
    """The file appears whole or not at all."""
    write_blocks(path, {name: [values] for name, values in sections.items()})


def write_blocks(path: str, sections: Mapping[str, Iterable[NDArray[Any]]]) -> None:
    """As write_tables, for sections that come a block at a time."""
    draft = f"{path}.draft"  # The same each time, so that a retry replaces what a killed build has left.
    contents = {}
    try:
        with open(draft, "wb") as file:
            for name, blocks in sections.items():
                file.write(bytes(-file.tell() % 8))
                start = file.tell()
                for block in blocks:
                    file.write(block.ravel().data)
                    contents[name] = block.dtype.char, start, file.tell()
            file.write(marshal.dumps(contents) + file.tell().to_bytes(8))
            file.flush()
            os.fsync(file.fileno())
        replace_file(draft, path)
    finally:
        remove(draft)


def list_sections(name: str, items: Iterable[bytes | memoryview]) -> Sections:
    """For Tables.item."""
    listed = list(items)
    bounds = np.cumsum([0, *map(len, listed)], dtype=np.uint64)
    return {name: np.frombuffer(b"".join(listed), np.uint8), f"{name}.bounds": bounds}


def posting_sections(
    name: str, keys: NDArray[Any], counts: list[NDArray[Any]], matrix: csr_array, most: int, scale: int = 255
) -> Sections:
    """For Tables.postings. Each sorted key has one or two counts, and a column of weights from 0 to 1.

    Only a column's `most` strongest rows are kept, and their weights are stored as bytes, times `scale`.
    """
    columns = matrix.tocsc()
    sizes = np.diff(columns.indptr)
    strengths = np.ceil(np.minimum(columns.data * scale, 255)).astype(np.uint8)
    order = np.argsort(np.repeat(np.arange(len(sizes)) * 256, sizes) + (255 - strengths), kind="stable")
    order = order[np.arange(len(order)) - np.repeat(columns.indptr[:-1], sizes) < most]
    kept = np.minimum(sizes, most)
    ends = np.cumsum(kept)
    return {
        f"{name}.keys": keys.astype(np.uint32),
        f"{name}.facts": np.column_stack([counts[0], counts[-1], ends - kept, ends]).astype(np.uint32),
        f"{name}.ids": columns.indices[order].astype(np.uint32),
        f"{name}.weights": strengths[order],
    }


def spelling_sections(words: set[str]) -> Sections:
    """For router/language/spelling.py: the words that a typo may stand for."""
    listed = correctable(words)
    return {
        "spelling.words": np.frombuffer(" ".join(listed).encode(), np.uint8),
        "spelling.near": keys_near(listed),
    }


def correctable(words: set[str]) -> list[str]:
    return sorted(word for word in words if 3 < len(word) <= LONGEST_SPELLED and word.isalpha() and word.isascii())


def keys_near(words: Iterable[str]) -> NDArray[np.uint32]:
    return np.unique(np.fromiter((key for word in words for key in near_keys(word)), np.uint32))
