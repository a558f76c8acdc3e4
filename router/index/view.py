"""A view: which index serves a source, and the paths whose change would outdate it."""

import os
from zlib import crc32

from router.catalog.entry import Stamp, stamp
from router.catalog.source import Source
from router.home import home
from router.sealed import read_sealed, seal

# Up to this many skills, every file is checked on every message. Past it, a detached process does that.
MOST_CHECKED_FILES = 300


class View:
    def __init__(self, path: str, parts: tuple[str, str, Stamp, dict[str, Stamp], dict[str, list[str]]]) -> None:
        self.path = path
        # The digest stands for the scanned files and `code` for the program that profiled them.
        self.digest, self.code, self.index_stamp, self.watched, self.switches = parts
        self.index_path = index_path(self.digest)

    def is_current(self) -> bool:
        return all(stamp(path) == seen for path, seen in self.watched.items())

    def packed(self) -> bytes:
        return seal((self.digest, self.code, self.index_stamp, self.watched, self.switches))


def index_path(digest: str) -> str:
    return home("cache", "indexes", f"{digest}.sqlite")


def view_path(source: Source) -> str:
    return home("cache", "views", f"{crc32(os.fsencode(source.key)):08x}")


def read_view(path: str) -> View | None:
    """None unless the view is whole and its index is the very file that was written."""
    parts = read_sealed(path)
    view = View(path, parts) if parts else None
    return view if view and stamp(view.index_path) == view.index_stamp else None


def all_views() -> list[View]:
    folder = home("cache", "views")
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    return [view for name in names if (view := read_view(f"{folder}/{name}"))]
