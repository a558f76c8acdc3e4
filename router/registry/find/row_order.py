"""Merges the rows of several indexes into one order. A scratch database does it, so that memory need not."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from router.errors import UserError
from router.registry.find.index_file import read_rows
from router.registry.find.row_index import COPIES, MAIN_COPY
from router.registry.row import Row, unpack_row
from router.storage import home

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    PRAGMA cache_size = -50000;
    CREATE TABLE listed (pkg TEXT UNIQUE, wording BLOB, estimated INTEGER, installs INTEGER, packed BLOB);
"""
_IN_ORDER = """
    SELECT packed FROM listed
    ORDER BY min(pkg) OVER (PARTITION BY wording), estimated, installs DESC, pkg
"""


@contextmanager
def ordered_rows(files: list[str], scratch: Path) -> Iterator[tuple[Iterator[Row], int]]:
    """The rows by `pkg`, and their number. Copies of one skill stand together, the most installed first.

    Where two files list one package, the earlier file's row is kept.
    """
    try:
        with closing(sqlite3.connect(scratch / "rows.db")) as database:
            database.executescript(_SCHEMA)
            for path in reversed(files):
                database.executemany("REPLACE INTO listed VALUES (?, ?, ?, ?, ?)", map(_columns, _rows_in(path)))
            (total,) = database.execute("SELECT count(*) FROM listed").fetchone()
            yield (unpack_row(packed) for (packed,) in database.execute(_IN_ORDER)), total
    except sqlite3.OperationalError as error:
        raise UserError(f"The registry could not be indexed in {scratch}: {error}") from error


def _rows_in(path: str) -> Iterator[Row]:
    is_synced = os.path.dirname(path) == home(COPIES)
    try:
        with open(path, "rb") as file:
            yield from read_rows(file, path, is_of_site=is_synced and os.path.basename(path) != MAIN_COPY)
    except UserError as error:
        if not is_synced:
            raise
        raise UserError(f"{error}. sm sync fetches it again.") from error


def _columns(row: Row) -> tuple[str, bytes, bool, int, bytes]:
    wording = hashlib.blake2b("\n".join(row.wording).encode(), digest_size=16).digest()
    return row.pkg, wording, row.estimated, row.installs or 0, row.packed()
