"""Surveys everything that an index is made from, and finds the nearest index that already exists."""

import os
from _blake2 import blake2b

from router.catalog.entry import UNTAUGHT
from router.catalog.source import Source
from router.errors import UserError
from router.index.view import MOST_CHECKED_FILES, View, all_views, view_path
from router.learning import lessons
from router.settings import read_settings
from router.storage.home import home

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# An upgrade that touches these may change what a profile holds.
_CODE_FOLDERS = (
    "catalog",
    "index",
    "index/build",
    "jobs",
    "language",
    "language/words",
    "lexicon",
    "lexicon/concepts",
)


class Changes:
    def __init__(self, source: Source) -> None:
        self.walk = source.walk()
        self.view = view = View()
        view.path, view.switches = view_path(source), self.walk.switches
        self._read_user_files()
        code = [path for folder in _CODE_FOLDERS for path in self._files(f"{_PACKAGE}/{folder}")]
        own = [path for path in self._files(home("lexicon")) if path.lower().endswith(".ini")]
        self.concept_files = [path for path in code if path.endswith(".ini")] + own
        stamps = [self.walk.watch(path) for path in own] + [(s.st_mtime_ns, s.st_size) for s in map(os.stat, code)]
        view.basis = _digest(stamps)
        view.digest = _digest((view.basis, sorted(entry.row() for entry in self.walk.entries.values())))
        view.watched = dict(self.walk.watched)
        if len(self.walk.entries) <= MOST_CHECKED_FILES:
            view.watched |= {entry.path: entry.stamp for entry in self.walk.entries.values()}
        # Any project's index will do as a start: they share the user's and the plugins' skills.
        self.base: View | None = max(
            all_views(),
            key=lambda other: (
                other.digest == view.digest,
                other.basis == view.basis,
                other.path == view.path,
                other.built,
            ),
            default=None,
        )

    @property
    def is_indexed(self) -> bool:
        return self.base is not None and self.base.digest == self.view.digest

    def _files(self, folder: str) -> list[str]:
        return [child.path for child in self.walk.children(folder) if not child.is_dir()]

    def _read_user_files(self) -> None:
        """A damaged file is reported and otherwise left alone, and routing goes on without it."""
        self.walk.watch(home("config.yaml"))
        self.walk.watch(home("config.yml"))
        self.walk.watch(home(lessons.FILE))
        try:
            self.view.learns = read_settings(home("config.yaml"))["learn"] is True
        except UserError as error:
            self.view.learns = False  # Nothing is recorded that the file may have forbidden.
            self.view.problems.append(f"{error}. Learning is off until it is mended.")
        try:
            taught = lessons.read_lessons()
        except (UserError, OSError) as error:
            taught = {}
            self.view.problems.append(f"{error}. Taught examples are not used until it is mended.")
        for entry in self.walk.entries.values() if taught else ():
            entry.lesson = taught.get(lessons.source_of(entry), UNTAUGHT)


def _digest(value: object) -> str:
    return blake2b(ascii(value).encode(), digest_size=12).hexdigest()
