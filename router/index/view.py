"""A view: which index serves a source, the `learn` setting, and the paths whose change would outdate it."""

import os
from zlib import crc32

from router.catalog.entry import Stamp, stamp
from router.storage.cache import read_cached
from router.storage.home import home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.source import Source

# Up to this many skills, every file is checked on every message. Past it, a detached process does that.
MOST_CHECKED_FILES = 300


class View:
    def __init__(self) -> None:
        self.path = ""
        self.basis = ""  # A digest of the code and the lexicon. Profiles can be reused while it holds.
        self.digest = ""  # That, and every skill file.
        self.built: tuple[Stamp, Stamp] = ((), ())  # The index file and the lexicon file, as they were written.
        self.watched: dict[str, Stamp] = {}
        self.switches: dict[str, list[str]] = {}
        self.learns = False
        self.problems: list[str] = []  # With the user's own files in $SM_HOME.

    @property
    def index_path(self) -> str:
        return home("cache", "indexes", f"{self.digest}.index")

    @property
    def lexicon_path(self) -> str:
        return home("cache", "indexes", f"{self.basis}.lexicon")

    def files_now(self) -> tuple[Stamp, Stamp]:
        return stamp(self.index_path), stamp(self.lexicon_path)

    def changed_paths(self) -> list[str]:
        return [path for path, seen in self.watched.items() if stamp(path) != seen]


def view_path(source: "Source") -> str:
    return home("cache", "views", f"{crc32(os.fsencode(source.key)):08x}")


def read_view(path: str) -> View | None:
    """None unless the view is whole and its files are the very ones that were written."""
    view = View()
    vars(view).update(read_cached(path) or {})
    return view if view.path == path and view.files_now() == view.built else None


def all_views() -> list[View]:
    folder = home("cache", "views")
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    return [view for name in names if (view := read_view(f"{folder}/{name}"))]
