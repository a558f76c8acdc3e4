"""Fits and writes an index. The heavy imports live here, and no message waits for them."""

import marshal
import sqlite3
from collections.abc import Iterator
from contextlib import closing

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from router.index.profile import HEADLINE, SINGLE, Profile
from router.index.store import SCHEMA, rare_pair_holders

# A stem's postings only shortlist skills, which are then scored in full. Keeping the strongest
# makes a message's cost independent of the library's size.
STRONGEST_HOLDERS = 200


def write_index(path: str, profiles: list[Profile]) -> None:
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;" + SCHEMA)
        numbered = list(enumerate(profiles))
        db.executemany("INSERT INTO skills VALUES (?, ?)", ((n, marshal.dumps(p.entry.row())) for n, p in numbered))
        db.executemany("INSERT INTO profiles VALUES (?, ?)", ((n, p.packed) for n, p in numbered))
        db.executemany("INSERT INTO stems VALUES (?, ?, ?, ?, ?)", _postings(profiles))
        names = ((spelling.encode(errors="replace"), n) for n, p in numbered for spelling in p.spellings())
        db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?)", names)
        db.commit()


def _postings(profiles: list[Profile]) -> Iterator[tuple[int, int, int, bytes, bytes]]:
    places = np.frombuffer(b"".join(profile.places for profile in profiles), np.uint8)
    single = places & SINGLE > 0
    if not single.any():
        return
    every_key = np.frombuffer(b"".join(profile.keys for profile in profiles), np.uint32)
    keys = every_key[single]
    weights = np.frombuffer(b"".join(profile.weights for profile in profiles), np.uint8)[single]
    holders = np.repeat(np.arange(len(profiles), dtype=np.int32), [len(p.weights) for p in profiles])[single]
    stems, columns = np.unique(keys, return_inverse=True)
    headliners = np.bincount(columns, places[single] & HEADLINE > 0)
    matrix = csr_array((weights.astype(np.float32), (holders, columns)))
    # Halfway between raw weights and unit vectors, as the intent curve sees them.
    matrix = normalize(matrix).multiply(matrix).sqrt().tocsc()
    ids, strengths = (
        matrix.indices.astype(np.uint32),
        np.ceil(matrix.data * 255 / matrix.data.max()).astype(np.uint8),
    )
    bounds = matrix.indptr.tolist()
    for stem, headlined, start, end in zip(stems.tolist(), headliners.tolist(), bounds, bounds[1:], strict=False):
        kept = slice(start, end)
        if end - start > STRONGEST_HOLDERS:
            kept = start + np.argsort(-matrix.data[kept], kind="stable")[:STRONGEST_HOLDERS]
        yield stem, end - start, int(headlined), ids[kept].tobytes(), strengths[kept].tobytes()
    pairs, counts = np.unique(every_key[~single], return_counts=True)
    common = (counts > rare_pair_holders(len(profiles))) & ~np.isin(pairs, stems)
    for pair, count in zip(pairs[common].tolist(), counts[common].tolist(), strict=True):
        yield pair, count, 0, b"", b""
