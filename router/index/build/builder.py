"""Brings a source's index up to date, one builder at a time, parsing only the files that changed."""

import os
import time
from collections.abc import Callable, Iterable, Iterator

from router.bytecode import write_bytecode
from router.catalog.source import Source
from router.index.changes import Changes
from router.index.profile import Profile
from router.index.store import Index
from router.index.view import View, all_views, read_view
from router.storage.cache import pack
from router.storage.files import remove, write_atomically
from router.storage.home import private_path
from router.system.locks import Locked

UNUSED_VIEW_SECONDS = 30 * 86_400
MOST_VIEWS = 40
MOST_ROUNDS = 3
LONGEST_WAIT_SECONDS = 120
# Is given the profiles as they come and their number, and passes them on.
Progress = Callable[[Iterator[Profile], int], Iterable[Profile]]


def builder_lock(wait: bool) -> Locked:
    return Locked(private_path("cache", ""), LONGEST_WAIT_SECONDS if wait else 0)


def refresh_index(source: Source, wait: bool, progress: Progress | None = None, uses_workers: bool = True) -> None:
    """Without `wait`, raises TimeoutError if another builder is at work."""
    with builder_lock(wait):
        write_bytecode()  # New code comes with a new index, so this is when it may be out of date.
        _prune()  # First, not last: a hook may be about to open the index that this run replaces.
        # Files may change during a build, and whoever noticed has left them to this builder.
        for _ in range(MOST_ROUNDS):
            changes = Changes(source)
            if not changes.is_indexed:
                build(changes, changes.view.index_path, changes.view.lexicon_path, progress, uses_workers)
            _publish(changes.view)
            if changes.is_indexed or not changes.view.changed_paths():
                break


def build(changes: Changes, index: str, lexicon: str, progress: Progress | None, uses_workers: bool) -> str:
    """Writes the index, and the lexicon unless the cache has it. Returns the path of the lexicon used."""
    from router.index.build.fitting import index_sections
    from router.index.build.tables import write_tables
    from router.index.build.workers import read_profiles

    view, base = changes.view, changes.base
    if base and base.basis == view.basis:
        lexicon = base.lexicon_path
    else:
        from router.index.build.lexicon import write_lexicon

        write_lexicon(lexicon, changes.concept_files)
        base = None
    reused = Index(base.index_path if base else "")
    known = reused.entries()
    entries = [entry for _, entry in sorted(changes.walk.entries.items())]
    changed = [entry for entry in entries if entry.row() not in known]
    parsed = read_profiles(changed, lexicon, uses_workers)
    fresh = {profile.name: profile for profile in (progress(parsed, len(changed)) if progress else parsed)}
    profiles = [fresh.get(entry.name) or reused.profile(known[entry.row()]) for entry in entries]
    write_tables(index, index_sections(profiles))
    return lexicon


def _publish(view: View) -> None:
    view.built = view.files_now()
    before = read_view(view.path)
    if not before or vars(before) != vars(view):
        write_atomically(view.path, pack(vars(view)))


def _prune() -> None:
    """Deletes the views of projects long left, and every file that no view names."""
    views = sorted(all_views(), key=lambda view: os.path.getmtime(view.path), reverse=True)[:MOST_VIEWS]
    recent = [view for view in views[1:] if time.time() - os.path.getmtime(view.path) < UNUSED_VIEW_SECONDS]
    kept = {path for view in views[:1] + recent for path in (view.path, view.index_path, view.lexicon_path)}
    for folder in (private_path("cache", "views", ""), private_path("cache", "indexes", "")):
        for name in os.listdir(folder):
            if folder + name not in kept:
                remove(folder + name)
