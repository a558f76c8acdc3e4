"""Opens a source's library from the cache, and starts a builder when the cache is behind.

The heavy half is imported only then: a message that finds the cache up to date pays for none of it.
"""

import os
import sys
import time

from router.catalog.entry import stamp
from router.index.library import Library, open_library
from router.index.view import MOST_CHECKED_FILES, has_abandoned_views, read_view, view_key, view_path
from router.storage.log import log_failure
from router.system.spawn import start_builder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.source import Source
    from router.index.build.progress import Progress

# This many changed files are read on the spot, so that they route on the very next message.
MOST_READ_ON_THE_SPOT = 20
MOST_WALKED_ON_THE_SPOT = 2_000
# The least time between two checks of a large library. A larger one takes longer, and is checked less often.
SWEEP_SECONDS, SWEPT_IN_A_SECOND = 3, 500


def open_without_waiting(source: "Source") -> Library:
    """For the hook: never waits for a build."""
    library = _open_last_built(source)
    changed = library.view.changed_paths() if library else []
    if not library or changed:
        start_builder(source.arguments)
    if library and not changed:
        return library
    # A changed folder only adds or removes skills, and a finalist's own file is checked anyway.
    if library and library.size > MOST_WALKED_ON_THE_SPOT and all(map(os.path.isdir, changed)):
        library.is_complete = False
        return library
    return _open_patched(source, MOST_READ_ON_THE_SPOT)


def open_after_building(source: "Source", progress: "Progress | None" = None, uses_workers: bool = True) -> Library:
    """For commands: checks every file, and waits for the index. With no cache to write to, reads the files."""
    library = _open_last_built(source)
    if library and _is_current(library) and not has_abandoned_views():
        return library
    from router.index.build.builder import refresh_index

    try:
        refresh_index(source, wait=True, progress=progress, uses_workers=uses_workers)
    except OSError as error:
        log_failure(error)
        return _open_patched(source, sys.maxsize)
    return _open_last_built(source) or _open_patched(source, sys.maxsize)


def _open_last_built(source: "Source") -> Library | None:
    view = read_view(view_path(view_key(source)))
    return open_library(view) if view else None


def _open_patched(source: "Source", most_read: int) -> Library:
    from router.index.patching import open_patched

    return open_patched(source, most_read)


def _is_current(library: Library) -> bool:
    return not library.view.changed_paths() and all(stamp(entry.path) == entry.stamp for entry in library.entries())


def sweep_if_due(library: Library, source: "Source") -> None:
    """Has a builder look for edits among more files than a message checks. It is slow to start: reply first."""
    path = library.view.path
    has_builder = not library.is_complete or not library.view.built  # Opening it has started one.
    if has_builder or library.size <= MOST_CHECKED_FILES or not os.access(path, os.W_OK):
        return
    if not 0 <= time.time() - os.path.getmtime(path) < max(SWEEP_SECONDS, library.size / SWEPT_IN_A_SECOND):
        os.utime(path)
        start_builder(source.arguments)
