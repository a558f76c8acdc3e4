"""Brings a source's index up to date, one builder at a time, and keeps the cache small."""

import gc
import os
import tempfile
import time

from router.catalog import stamp
from router.catalog.source import Source
from router.hosts.host import Host
from router.index.build.progress import Progress
from router.index.library import Library, load_library, open_library
from router.index.survey import Survey, survey
from router.index.view import View, all_views, read_view, view_key
from router.learning.memory import expire_backgrounds
from router.storage import home, private_path
from router.storage.cache import cached_files, discard, pack
from router.storage.files import write_atomically
from router.system.locks import Locked

UNUSED_VIEW_SECONDS = 30 * 86_400
MOST_VIEWS = 100
# A project that has not been visited since the user's skills changed holds on to the old index of them.
LARGE_FILE, MOST_LARGE_FILES = 1_500_000, 6
# With more of the user's skills than this, projects share one index of them. Each takes about 7 kB.
MOST_REPEATED = 100
MOST_ROUNDS = 3
LONGEST_WAIT_SECONDS = 120


def builder_lock(wait: bool) -> Locked:
    return Locked(private_path("cache", ""), LONGEST_WAIT_SECONDS if wait else 0)


def refresh_index(source: Source, wait: bool, progress: Progress | None = None, uses_workers: bool = True) -> None:
    """Without `wait`, raises TimeoutError if another builder is at work."""
    with builder_lock(wait):
        _prune()  # First, not last: a hook may be about to open the index that this run replaces.
        # Files may change during a build, and whoever noticed has left them to this builder.
        for _ in range(MOST_ROUNDS):
            surveyed = survey(source)
            was_indexed = surveyed.is_indexed
            outside = _outside_the_project(source)
            if outside:
                surveyed.view.project = outside.project
            if not was_indexed:
                from router.index.build.writing import write_index  # It takes a second to load scikit-learn.

                folder = os.path.dirname(private_path("cache", "indexes", ""))
                write_index(surveyed, _worth_sharing(outside), folder, progress, uses_workers)
            _publish(surveyed.view)
            if was_indexed or not surveyed.view.changed_paths():
                break


def build_in_memory(source: Source) -> Library:
    """Takes what it can from the cache, and builds the rest in temporary files."""
    surveyed = survey(source)
    if surveyed.is_indexed:
        return open_library(surveyed.view)
    from router.index.build.writing import write_index  # As above.

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_index(surveyed, None, folder)
        library = load_library(surveyed.view)
        gc.collect()  # Unmaps what the build has read, which Windows could not delete.
        return library


def _outside_the_project(source: Source) -> Host | None:
    """None if the project adds nothing."""
    if not isinstance(source, Host):
        return None
    outside = source.without_project()
    return outside if view_key(outside) != view_key(source) else None


def _worth_sharing(outside: Host | None) -> Survey | None:
    shared = survey(outside) if outside else None
    return shared if shared and len(shared.entries) > MOST_REPEATED else None


def _publish(view: View) -> None:
    view.built = list(map(stamp, view.files))
    before = read_view(view.path)
    if not before or vars(before) != vars(view):
        write_atomically(private_path("cache", "views", os.path.basename(view.path)), pack(vars(view)))


def _prune() -> None:
    """Deletes what belongs to projects that are gone or long left, and every file that no view names."""
    views = sorted(all_views(), key=lambda view: os.path.getmtime(view.path), reverse=True)
    if any(view.is_abandoned() for view in views):
        expire_backgrounds()
    kept: set[str] = set()
    large: set[str] = set()
    for view in views[:MOST_VIEWS]:
        is_left = view.is_abandoned() or time.time() - os.path.getmtime(view.path) > UNUSED_VIEW_SECONDS
        own_large = {path for path in view.index_files if os.path.getsize(path) > LARGE_FILE}
        if not is_left and len(large | own_large) <= MOST_LARGE_FILES:
            kept.update([view.path, *view.files])
            large |= own_large
    for folder in ("views", "indexes"):
        for file in cached_files(folder):
            if home("cache", folder, file.name) not in kept:
                discard(file.path)
