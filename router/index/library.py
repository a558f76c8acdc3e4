"""The skills that exist right now: the cached index, less what has gone, plus what it does not hold yet.

When the cache is behind, opening it starts a builder. What that needs is imported only then.
"""

import os
import sys
import time

from router.catalog import Entry, Stamp, stamp
from router.index import Index, open_index
from router.index.lexicon import Lexicon, open_lexicon
from router.index.profile import Profile
from router.index.view import MOST_CHECKED_FILES, View, has_abandoned_views, read_view, view_key, view_path
from router.language.terms import key_of
from router.storage.cache import Memo
from router.storage.log import log_failure
from router.storage.tables import Tables, load_tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.source import Source
    from router.index.build.progress import Progress

# This many changed files are read on the spot, so that they route on the very next message.
MOST_READ_ON_THE_SPOT = 20
MOST_WALKED_ON_THE_SPOT = 2_000
# The least time between two checks of a large library. A larger one takes longer, and is checked less often.
SWEEP_SECONDS, SWEPT_IN_A_SECOND = 3, 500


class Library:
    def __init__(self, index: Index, lexicon: Lexicon, view: View) -> None:
        self.index = index
        self.lexicon = lexicon
        self.view = view
        self.unindexed: list[Profile] = []
        self.gone = set(view.hidden)  # The index's skills that were removed, or stand in `unindexed`.
        self.is_complete = True  # False while a builder reads more new files than a message can wait for.

    @property
    def size(self) -> int:
        return self.index.size - len(self.gone) + len(self.unindexed)

    def profile(self, number: int) -> Profile | None:
        """One of the index's skills as its file is now, or None if it has gone."""
        if number in self.gone:
            return None
        profile = self.index.profile(number)
        entry = profile.entry
        if not entry.path or (now := stamp(entry.path)) == entry.stamp:
            return profile
        if not now:
            return None
        from router.index.build.profiling import read_profile

        return read_profile(
            Entry(entry.name, entry.origin, entry.path, entry.is_command, entry.lesson, now), self.lexicon
        )

    def holds(self, stem: str) -> bool:
        """Whether any skill or concept has this stem."""
        key = key_of(stem)
        in_index = self.index.skills_holding(key)[0] or any(profile.find(key) >= 0 for profile in self.unindexed)
        return bool(in_index or self.lexicon.concepts(stem)[1])

    def find(self, name: str) -> Profile | None:
        """The skill that a person means by a name, its bare form or its alias, in any case."""
        found = [profile for profile in self.unindexed if name.lower() in profile.spellings()] + self._indexed(name)
        return min(
            found,
            key=lambda profile: (profile.name != name, profile.name.lower() != name.lower(), len(profile.name)),
            default=None,
        )

    def has(self, name: str) -> bool:
        """Under exactly this name."""
        return name in [profile.name for profile in self._indexed(name) + self.unindexed]

    def _indexed(self, spelling: str) -> list[Profile]:
        return list(filter(None, map(self.profile, self.index.spelled(spelling.lower()))))

    def require(self, name: str) -> Profile:
        if profile := self.find(name.removeprefix("/")):
            return profile
        from router.catalog.names import unknown_skill

        raise unknown_skill(name.removeprefix("/"), self.names())

    def entries(self) -> list[Entry]:
        indexed = [Entry(*row) for row, number in self.index.entries().items() if number not in self.gone]
        return indexed + [profile.entry for profile in self.unindexed]

    def problems(self) -> list[str]:
        """With the user's own files."""
        return list(dict.fromkeys([*self.view.problems, *self.lexicon.problems()]))

    def profiles(self) -> list[Profile]:
        return [self.index.profile(n) for n in range(self.index.size) if n not in self.gone] + self.unindexed

    def names(self) -> list[str]:
        indexed = [name for number, name in enumerate(self.index.names()) if number not in self.gone]
        return sorted(indexed + [profile.name for profile in self.unindexed])


def open_library(view: View) -> Library:
    """Empty if the view names no index."""
    if not view.lexicon_file:
        return Library(Index(), Lexicon(Tables()), view)
    index, lexicon = _OPENED[tuple((path, stamp(path)) for path in view.files)]
    return Library(index, lexicon, view)


def _open(stamped: tuple[tuple[str, Stamp], ...]) -> tuple[Index, Lexicon]:
    lexicon_file, *index_files = [path for path, _ in stamped]
    return open_index(index_files), open_lexicon(lexicon_file)


# A resident process keeps what it has looked up, for as long as the files stay the same.
_OPENED = Memo(_open, 1)


def load_library(view: View) -> Library:
    """For files that are about to be deleted."""
    return Library(Index(*map(load_tables, view.index_files)), Lexicon(load_tables(view.lexicon_file)), view)


def open_without_waiting(source: "Source") -> Library:
    """For the hook: never waits for a build."""
    library = _open_last_built(source)
    changed = library.view.changed_paths() if library else []
    if not library or changed:
        _start_builder(source)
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


def _start_builder(source: "Source") -> None:
    from router.system.spawn import start_builder

    start_builder(source.arguments)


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
        _start_builder(source)
