"""Brings a source's index up to date, one builder at a time, parsing only the files that changed."""

import os
import time
from collections.abc import Callable, Iterable, Iterator

from filelock import FileLock, Timeout

from router.catalog.entry import Entry, stamp
from router.catalog.source import Source
from router.home import home, private_path, remove, write_atomically
from router.index.changes import Changes
from router.index.profile import Profile
from router.index.store import Index
from router.index.view import MOST_CHECKED_FILES, View, all_views, index_path, read_view, view_path

UNUSED_VIEW_SECONDS = 30 * 86_400
MOST_VIEWS = 40
# Is given the profiles as they come and their number, and passes them on.
Progress = Callable[[Iterator[Profile], int], Iterable[Profile]]


def builder_lock(wait: bool) -> FileLock:
    return FileLock(private_path("cache", "builder.lock"), timeout=-1 if wait else 0)


def refresh_index(source: Source, wait: bool, progress: Progress | None = None) -> None:
    """Without `wait`, leaves the work to a builder that is already running."""
    try:
        with builder_lock(wait):
            changes = Changes(source)
            if not changes.is_indexed:
                _build(changes, progress)
            _write_view(source, changes)
            _prune()
    except Timeout:
        pass


def _build(changes: Changes, progress: Progress | None) -> None:
    from router.index.fitting import write_index

    base = Index(changes.base.index_path if changes.base else "")
    known = base.entries()
    entries = [entry for _, entry in sorted(changes.scan.entries.items())]
    changed = [entry for entry in entries if entry.row() not in known]
    parsed = _profiles(changed)
    fresh = {profile.name: profile for profile in (progress(parsed, len(changed)) if progress else parsed)}
    draft = private_path("cache", "indexes", "draft")
    remove(draft)
    try:
        write_index(draft, [fresh.get(entry.name) or base.profile(known[entry.row()]) for entry in entries])
        os.replace(draft, index_path(changes.digest))
    finally:
        remove(draft)


def _profiles(entries: list[Entry]) -> Iterator[Profile]:
    from router.index.profiling import read_profile

    return map(read_profile, entries)


def _write_view(source: Source, changes: Changes) -> None:
    scan = changes.scan
    watched = dict(scan.watched)
    if len(scan.entries) <= MOST_CHECKED_FILES:
        watched |= {entry.path: entry.stamp for entry in scan.entries.values()}
    parts = changes.digest, changes.code, stamp(index_path(changes.digest)), watched, scan.switches
    view, before = View(view_path(source), parts), read_view(view_path(source))
    if not before or vars(before) != vars(view):
        private_path("cache", "views", "")
        write_atomically(view.path, view.packed())


def _prune() -> None:
    """Deletes the views of projects long left, and every index that no view names."""
    views = sorted(all_views(), key=lambda view: os.path.getmtime(view.path), reverse=True)[:MOST_VIEWS]
    recent = [view for view in views[1:] if time.time() - os.path.getmtime(view.path) < UNUSED_VIEW_SECONDS]
    kept = {path for view in views[:1] + recent for path in (view.path, view.index_path)}
    for folder in (home("cache", "views"), home("cache", "indexes")):
        for name in os.listdir(folder):
            if f"{folder}/{name}" not in kept:
                remove(f"{folder}/{name}")
