"""Opens a source's library from the cache, and starts a builder when the cache is behind."""

import os
import sys
import time

from router.catalog.entry import stamp
from router.index.library import Library
from router.index.store import Index
from router.index.view import MOST_CHECKED_FILES, read_view, view_path
from router.lexicon.store import Lexicon
from router.storage.log import log_failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.source import Source
    from router.index.build.builder import Progress

# This many changed files are read on the spot, so that they route on the very next message.
MOST_READ_ON_THE_SPOT = 20
MOST_SCANNED_ON_THE_SPOT = 2_000
SWEEP_SECONDS = 3


def open_without_waiting(source: "Source") -> Library:
    """For the hook: never waits for a build."""
    library = _open_last_built(source)
    changed = library.view.changed_paths() if library else []
    if not library or changed or (library.size > MOST_CHECKED_FILES and _is_sweep_due(source)):
        from router.system.processes import start_builder

        start_builder(source.arguments)
    # A changed folder only adds or removes skills, and a finalist's own file is checked anyway.
    if library and (not changed or (library.size > MOST_SCANNED_ON_THE_SPOT and all(map(os.path.isdir, changed)))):
        library.is_complete = not changed
        return library
    return open_patched(source, MOST_READ_ON_THE_SPOT)


def open_after_building(source: "Source", progress: "Progress | None" = None, uses_workers: bool = True) -> Library:
    """For commands: checks every file, and waits for the index. With no cache to write to, reads the files."""
    library = _open_last_built(source)
    if library and not library.view.changed_paths() and all(stamp(e.path) == e.stamp for e in library.entries()):
        return library
    from router.index.build.builder import refresh_index

    try:
        refresh_index(source, wait=True, progress=progress, uses_workers=uses_workers)
    except OSError as error:
        log_failure(error)
        return open_patched(source, sys.maxsize)
    return _open_last_built(source) or open_patched(source, sys.maxsize)


def open_without_writing(source: "Source") -> Library:
    """Takes what it can from the cache, and builds the rest in files that last only as long as the library."""
    import tempfile

    from router.index.build.builder import build
    from router.index.changes import Changes

    changes = Changes(source)
    if changes.is_indexed:
        return Library(Index(changes.view.index_path), Lexicon(changes.view.lexicon_path), changes.view)
    with tempfile.TemporaryDirectory() as folder:
        lexicon = build(changes, f"{folder}/index", f"{folder}/lexicon", progress=None, uses_workers=False)
        return Library(Index(f"{folder}/index"), Lexicon(lexicon), changes.view)


def _open_last_built(source: "Source") -> Library | None:
    view = read_view(view_path(source))
    return Library(Index(view.index_path), Lexicon(view.lexicon_path), view) if view else None


def open_patched(source: "Source", most_read: int) -> Library:
    """The last good index, corrected by a fresh scan."""
    from router.index.changes import Changes

    changes = Changes(source)
    base = changes.base
    library = Library(
        Index(base.index_path if base else ""), Lexicon(base.lexicon_path if base else ""), changes.view
    )
    if changes.is_indexed:
        return library
    known, entries = library.index.entries(), changes.walk.entries
    changed = [entry for entry in entries.values() if entry.row() not in known]
    library.is_complete = len(changed) <= most_read
    if changed and library.is_complete:
        from router.index.build.profiling import read_profile

        library.unindexed = [read_profile(entry, library.lexicon) for entry in changed]
    # Where the changes are too many to read, an edited skill keeps its old place in the index.
    compared = slice(None) if library.is_complete else slice(-2)
    present = {entry.row()[compared] for entry in entries.values()}
    library.gone = {number for row, number in known.items() if row[compared] not in present}
    return library


def _is_sweep_due(source: "Source") -> bool:
    path = view_path(source)
    if not os.access(path, os.W_OK) or 0 <= time.time() - os.path.getmtime(path) < SWEEP_SECONDS:
        return False
    os.utime(path)
    return True
