"""A view: which index serves a source, the `learn` setting, and the paths whose change would outdate it."""

import os
from zlib import crc32

from router.catalog import Stamp, stamp
from router.hosts.host import Host
from router.storage import home
from router.storage.cache import Memo, cached_files, read_cached

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.source import Source

# Up to this many skills, every file is checked on every message. Past it, a detached process does that.
MOST_CHECKED_FILES = 300
# By path and stamp.
_STORED = Memo(lambda stamped: read_cached(stamped[0]), 1)


class View:
    def __init__(self) -> None:
        self.path = ""
        self.project = ""  # The folder that it serves, unless any other would have the same skills.
        self.basis = ""  # A digest of the code and the lexicon. Profiles can be reused while it holds.
        self.digest = ""  # That, and every skill file.
        self.lexicon_file = ""
        self.index_files: list[str] = []  # The index's layers.
        self.hidden: list[int] = []  # The skills of a shared layer that this project does not load.
        self.built: list[Stamp] = []  # The files, as they were written.
        self.watched: dict[str, Stamp] = {}
        self.switches: dict[str, list[str]] = {}
        self.learns = False
        self.is_team_trusted = False  # Whether it holds lessons or mutes that only the project's trust lets in.
        self.team_muted: list[str] = []
        self.problems: list[str] = []  # With the user's files in $SM_HOME, and the team's.

    @property
    def files(self) -> list[str]:
        return [self.lexicon_file, *self.index_files]

    def take_index_of(self, other: "View") -> None:
        self.lexicon_file = other.lexicon_file
        self.index_files = other.index_files
        self.hidden = other.hidden

    def is_abandoned(self) -> bool:
        return bool(self.project) and not os.path.isdir(self.project)

    def changed_paths(self) -> list[str]:
        return [path for path, seen in self.watched.items() if stamp(path) != seen]


def view_key(source: "Source") -> str:
    """A project with a team's folder has a view of its own, for each launch folder, since trust goes by that."""
    if isinstance(source, Host) and source.project_folders and os.path.isdir(f"{source.checkout}/.skill-matcher"):
        return f"{source.key}\nteam\n{source.project}"
    return source.key


def view_path(source_key: str) -> str:
    return home("cache", "views", f"{crc32(os.fsencode(source_key)):08x}")


def read_view(path: str) -> View | None:
    """None unless the view is whole and its files are the very ones that were written."""
    view = View()
    vars(view).update(_STORED[path, stamp(path)] or {})
    return view if view.path == path and list(map(stamp, view.files)) == view.built else None


def all_views() -> list[View]:
    paths = sorted(home("cache", "views", file.name) for file in cached_files("views"))
    return list(filter(None, map(read_view, paths)))


def has_abandoned_views() -> bool:
    return any(view.is_abandoned() for view in all_views())
