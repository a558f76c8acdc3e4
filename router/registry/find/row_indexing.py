"""Builds a row_index from copies of registry indexes."""

import marshal
import os
from collections import Counter
from typing import TYPE_CHECKING

from router.catalog.entry import UNTAUGHT, Entry, stamp
from router.errors import UserError
from router.index.library import Library
from router.language.terms import key_of, stems, words
from router.registry.find.index_file import parse_index
from router.registry.find.row_index import COPIES, K1, MAIN_COPY, B, RowIndex, open_row_index, row_index_path
from router.registry.package import parse_name
from router.registry.row import Row
from router.storage import documents
from router.storage.files import remove, write_atomically
from router.storage.home import home, private_path
from router.system.locks import Locked

if TYPE_CHECKING:
    from router.index.build.builder import Progress
    from router.index.build.tables import Sections

MOST_ROW_INDEXES = 3
LONGEST_WAIT_SECONDS = 180


def current_row_index(
    files: list[str], installed: Library, progress: "Progress | None" = None, wait: bool = True
) -> RowIndex:
    """Builds it if need be. Without `wait`, raises TimeoutError if another process is doing that."""
    if not files:
        return RowIndex("", installed)
    if row_index := open_row_index(files, installed):
        return row_index
    with Locked(folder := private_path("cache", "shelves", ""), LONGEST_WAIT_SECONDS if wait else 0):
        path = row_index_path(files, installed)
        if not open_row_index(files, installed):
            rows = _rows_in(files)
            for old in sorted(os.scandir(folder), key=lambda file: -file.stat().st_mtime)[
                2 * MOST_ROW_INDEXES - 2 :
            ]:
                remove(old.path)
            _write(path, rows, installed, progress)
            write_atomically(f"{path}.stamp", ascii(stamp(path)).encode())
    return RowIndex(path, installed)


def _rows_in(files: list[str]) -> list[Row]:
    rows: dict[str, Row] = {}
    for path in files:
        is_synced = os.path.dirname(path) == home(COPIES)
        with open(path, "rb") as file:
            content = file.read(documents.LARGEST_FILE + 1)
        try:
            found = parse_index(content, path, is_ours=is_synced and os.path.basename(path) != MAIN_COPY)
        except UserError as error:
            raise UserError(f"{error}{'. sm sync fetches it again.' * is_synced}") from error
        rows = {row.pkg: row for row in found} | rows
    copies: dict[tuple[str, str], list[Row]] = {}
    for pkg in sorted(rows):
        copies.setdefault(rows[pkg].wording, []).append(rows[pkg])
    return [
        row for same in copies.values() for row in sorted(same, key=lambda r: (r.estimated, -(r.installs or 0)))
    ]


def _write(path: str, rows: list[Row], installed: Library, progress: "Progress | None") -> None:
    from router.index.build.fitting import index_sections, link_sections
    from router.index.build.tables import list_sections, write_tables
    from router.index.build.workers import described_profiles

    # A row has no file, so its entry's stamp holds its number.
    described = [
        (Entry(row.name, "listed", "", False, UNTAUGHT, (n,)), row.description) for n, row in enumerate(rows)
    ]
    made = described_profiles(described, installed.lexicon.path)
    profiles = list(progress(made, len(rows)) if progress else made)
    write_tables(
        path,
        index_sections(profiles)
        | _bm25_sections(rows)
        | link_sections("packages", [{key_of(parse_name(row.pkg).identity): 1.0} for row in rows])
        | list_sections("rows", (marshal.dumps(vars(row)) for row in rows)),
    )


def _bm25_sections(rows: list[Row]) -> "Sections":
    import numpy as np

    from router.index.build.fitting import link_sections

    documents = [stems(words(f"{row.name} {row.description}")) for row in rows]
    lengths = np.array(list(map(len, documents)), np.float64)
    if not lengths.any():
        return {}
    counts: list[dict[int, float]] = [dict(Counter(map(key_of, document))) for document in documents]
    damping = K1 * (1 - B + B * lengths / lengths.mean())
    return link_sections("bm25", counts, most=len(rows), scale=1) | {"bm25.damping": damping}
