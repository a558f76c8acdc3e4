"""The last good index, corrected by a fresh walk, for as long as a builder has not caught up."""

from router.catalog.source import Source
from router.index.build.profiling import read_profile
from router.index.library import Library, open_library
from router.index.survey import survey


def open_patched(source: Source, most_read: int) -> Library:
    surveyed = survey(source)
    if surveyed.is_indexed:
        return open_library(surveyed.view)
    if surveyed.nearest:
        surveyed.view.take_index_of(surveyed.nearest)
    library = open_library(surveyed.view)
    known = library.index.entries()
    changed = [entry for entry in surveyed.entries if entry.row() not in known]
    library.is_complete = len(changed) <= most_read
    if library.is_complete:
        library.unindexed = [read_profile(entry, library.lexicon) for entry in changed]
    # Where the changes are too many to read, an edited skill keeps its old place in the index.
    compared = slice(None) if library.is_complete else slice(-2)
    present = {entry.row()[compared] for entry in surveyed.entries}
    library.gone = {number for row, number in known.items() if row[compared] not in present}
    return library
