"""Surveys everything that an index is made from, and finds the nearest index that already exists."""

import os
from hashlib import blake2b

from router.catalog import UNTAUGHT, Entry
from router.catalog.source import Source
from router.catalog.walk import Walk
from router.errors import UserError
from router.hosts.host import Host
from router.index.view import MOST_CHECKED_FILES, View, all_views, view_key, view_path
from router.learning import lessons
from router.learning.team import read_team
from router.settings import read_settings
from router.storage import home

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# An upgrade that touches these may change what a profile holds.
_CODE_FOLDERS = "catalog index index/build jobs language language/words lexicon lexicon/concepts".split()


class Survey:
    def __init__(self, view: View, entries: list[Entry], concept_files: list[str], nearest: View | None) -> None:
        self.view = view  # It names no index yet, unless the nearest is the very one.
        self.entries = entries  # By name, with their lessons.
        self.concept_files = concept_files
        self.nearest = nearest

    @property
    def is_indexed(self) -> bool:
        return bool(self.view.index_files)


def survey(source: Source) -> Survey:
    walk = source.walk()
    entries = [entry for _, entry in sorted(walk.entries.items())]
    for name in ("config.yaml", "config.yml", lessons.FILE):
        walk.watch(home(name))
    code = [path for folder in _CODE_FOLDERS for path in _files_in(f"{_PACKAGE}/{folder}", walk)]
    own_concepts = [path for path in _files_in(home("lexicon"), walk) if path.lower().endswith(".ini")]
    code_versions = [(status.st_mtime_ns, status.st_size) for status in map(os.stat, code)]

    view = View()
    _read_users_files(view, entries)
    if isinstance(source, Host) and view_key(source) != source.key:
        _read_teams_files(view, entries, source, walk)
    view.path = view_path(view_key(source))
    view.switches = walk.switches
    view.basis = _digest([*map(walk.watch, own_concepts), *code_versions])
    view.digest = _digest((view.basis, [entry.row() for entry in entries]))
    view.watched = dict(walk.watched)
    if len(entries) <= MOST_CHECKED_FILES:
        view.watched |= {entry.path: entry.stamp for entry in entries}

    # Any project's index will do as a start: they share the user's and the plugins' skills.
    nearest = max(all_views(), key=lambda other: _nearness(view, other), default=None)
    if nearest and nearest.digest == view.digest:
        view.take_index_of(nearest)
    return Survey(view, entries, [path for path in code if path.endswith(".ini")] + own_concepts, nearest)


def _nearness(view: View, other: View) -> tuple[object, ...]:
    return other.digest == view.digest, other.basis == view.basis, other.path == view.path, other.built[-1]


def _files_in(folder: str, walk: Walk) -> list[str]:
    return [child.path for child in walk.children(folder) if not child.is_dir()]


def _read_users_files(view: View, entries: list[Entry]) -> None:
    """A damaged file is reported and otherwise left alone, and routing goes on without it."""
    try:
        view.learns = read_settings(home("config.yaml"))["learn"] is True
    except UserError as error:
        view.learns = False  # Nothing is recorded that the file may have forbidden.
        view.problems.append(f"{error}. Learning is off until it is mended.")
    try:
        taught = lessons.read_lessons()
    except (UserError, OSError) as error:
        view.problems.append(f"{error}. Taught examples are not used until it is mended.")
        return
    if taught:
        for entry in entries:
            entry.lesson = taught.get(lessons.source_of(entry), UNTAUGHT)


def _read_teams_files(view: View, entries: list[Entry], host: Host, walk: Walk) -> None:
    team = read_team(host, walk)
    view.project = host.project
    view.is_team_trusted = team.is_trusted
    view.team_muted = team.muted
    view.problems += team.problems
    for entry in entries:
        if entry.name in team.lessons:
            entry.lesson = lessons.merged(team.lessons[entry.name], entry.lesson)


def _digest(value: object) -> str:
    return blake2b(ascii(value).encode(), digest_size=12).hexdigest()
