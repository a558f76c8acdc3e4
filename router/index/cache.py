"""Opens a source's library from the cache, and starts a builder when the cache is behind."""

import os
import sys
import time
from _sqlite3 import OperationalError

from router.catalog.source import Source
from router.home import log_failure
from router.index.library import Library
from router.index.store import Index
from router.index.view import MOST_CHECKED_FILES, read_view, view_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.index.builder import Progress

# This many changed files are read on the spot, so that they route on the very next message.
MOST_READ_ON_THE_SPOT = 20
SWEEP_SECONDS = 3
LAUNCHER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "launch.py")
LAUNCH = [sys.executable, "-I", "-S", "-Xutf8", LAUNCHER]


def open_without_waiting(source: Source) -> Library:
    """For the hook: never waits for a build."""
    library = open_if_current(source)
    if library is None or (library.index.size > MOST_CHECKED_FILES and _is_sweep_due(source)):
        _start_builder(source)
    return library or open_patched(source, MOST_READ_ON_THE_SPOT)


def open_after_building(source: Source, progress: "Progress | None" = None) -> Library:
    """For commands: waits for the index. Where the cache cannot be written, reads the files instead."""
    library = open_if_current(source)
    if library and library.index.size <= MOST_CHECKED_FILES:
        return library
    from router.index.builder import refresh_index

    try:
        refresh_index(source, wait=True, progress=progress)
    except (OSError, OperationalError) as error:
        log_failure(error)
        return open_patched(source, sys.maxsize)
    return open_if_current(source) or open_patched(source, sys.maxsize)


def open_if_current(source: Source) -> Library | None:
    view = read_view(view_path(source))
    if not view or not view.is_current():
        return None
    library = Library(Index(view.index_path), view.digest)
    library.switches = view.switches
    return library


def open_patched(source: Source, most_read: int) -> Library:
    """The last good index, corrected by a fresh scan."""
    from router.index.changes import Changes

    changes = Changes(source)
    library = Library(Index(changes.base.index_path if changes.base else ""), changes.digest)
    library.switches = changes.scan.switches
    if changes.is_indexed:
        return library
    known, entries = library.index.entries(), changes.scan.entries
    changed = [entry for entry in entries.values() if entry.row() not in known]
    library.is_complete = len(changed) <= most_read
    if changed and library.is_complete:
        from router.index.profiling import read_profile

        library.unindexed = [read_profile(entry) for entry in changed]
    # Where the changes are too many to read, an edited skill keeps its old place in the index.
    compared = slice(None) if library.is_complete else slice(-1)
    present = {entry.row()[compared] for entry in entries.values()}
    library.gone = {number for row, number in known.items() if row[compared] not in present}
    return library


def _is_sweep_due(source: Source) -> bool:
    path = view_path(source)
    if not os.access(path, os.W_OK) or 0 <= time.time() - os.path.getmtime(path) < SWEEP_SECONDS:
        return False
    os.utime(path)
    return True


def _start_builder(source: Source) -> None:
    command = [*LAUNCH, os.pathsep.join(sys.path), "refresh", *source.arguments]
    # It must not hold the hook's pipes, or the host would wait for it. Importing subprocess takes too long.
    detached = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
    os.posix_spawn(sys.executable, command, os.environ, file_actions=detached, setpgroup=0)
