"""Builds the index of the registry's rows whenever the copies that they come from have changed."""

import shutil
from pathlib import Path

from router.catalog import stamp
from router.index.build.progress import Progress
from router.index.library import Library
from router.registry.find.row_index import RowIndex, open_row_index, row_index_path
from router.storage import private_path
from router.storage.cache import cached_files, discard
from router.storage.files import write_atomically
from router.storage.tables import Tables, open_tables
from router.system.locks import Locked

MOST_ROW_INDEXES = 3
LONGEST_WAIT_SECONDS = 180


def current_row_index(
    files: list[str], installed: Library, progress: Progress | None = None, wait: bool = True
) -> RowIndex:
    """Builds it if need be. Without `wait`, raises TimeoutError if another process is doing that."""
    if not files:
        return RowIndex(Tables(), installed)
    if row_index := open_row_index(files, installed):
        return row_index
    folder = private_path("cache", "shelves", "")
    with Locked(folder, LONGEST_WAIT_SECONDS if wait else 0):
        path = row_index_path(files, installed)
        if not open_row_index(files, installed):
            _build(path, files, installed.lexicon.path, progress)
            write_atomically(f"{path}.stamp", ascii(stamp(path)).encode())
            _drop_oldest(folder)
    return RowIndex(open_tables(path), installed)


def _build(path: str, files: list[str], lexicon_path: str, progress: Progress | None) -> None:
    # These load SQLite and scikit-learn, which a search in a built index does not need.
    from router.registry.find.row_fitting import write_row_index
    from router.registry.find.row_order import ordered_rows

    scratch = Path(path).with_name("scratch")
    shutil.rmtree(scratch, ignore_errors=True)  # A builder that was killed leaves it behind.
    scratch.mkdir()
    try:
        with ordered_rows(files, scratch) as (rows, total):
            write_row_index(path, rows, total, lexicon_path, scratch, progress)
    finally:
        shutil.rmtree(scratch)


def _drop_oldest(folder: str) -> None:
    newest_first = sorted(cached_files("shelves"), key=lambda file: -file.stat().st_mtime)
    # Each index has a stamp beside it.
    for old in newest_first[2 * MOST_ROW_INDEXES :]:
        discard(old.path)
