"""For the commands that look in a registry."""

from router.commands.common import show_progress
from router.index.library import Library
from router.registry.find.row_index import RowIndex, copies
from router.registry.find.row_indexing import current_row_index


def current_rows(index_file: str | None, installed: Library) -> RowIndex:
    """The registry rows on this machine, indexed first if need be."""
    return current_row_index(copies(index_file or ""), installed, show_progress)
