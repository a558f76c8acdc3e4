"""What paths.py gives on Windows."""

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from os import _ScandirIterator

assert sys.platform == "win32"

# A reader, or a virus scanner, holds a file for a moment.
BUSY_SECONDS = 1.0


def _normal(path: str) -> str:
    """Editors start programs in c:, and shells in C:."""
    if path[1:2] == ":":
        path = path[0].upper() + path[1:]
    return path.replace("\\", "/")


def abspath(path: str) -> str:
    return _normal(os.path.abspath(path))


def realpath(path: str) -> str:
    return _normal(os.path.realpath(path))


def normpath(path: str) -> str:
    return _normal(os.path.normpath(path))


def expanduser(path: str) -> str:
    return _normal(os.path.expanduser(path))


def joinpath(path: str, /, *parts: str) -> str:
    return _normal(os.path.join(path, *parts))


def relpath(path: str, start: str = ".") -> str:
    try:
        return _normal(os.path.relpath(path, start))
    except ValueError:  # No relative path leads to another drive.
        return abspath(path)


def scandir(folder: str) -> "_ScandirIterator[str]":
    return os.scandir(joinpath(folder, ""))


def is_link(child: os.DirEntry[str]) -> bool:
    """Junctions too, which installers make since a symbolic link needs a privilege."""
    return bool(child.stat(follow_symlinks=False).st_reparse_tag)


def replace_file(draft: str, path: str) -> None:
    """Windows replaces no file that is open. One that stays so, as a mapped index does, may be right already."""
    deadline = time.monotonic() + BUSY_SECONDS
    while time.monotonic() < deadline:
        try:
            return os.replace(draft, path)
        except PermissionError:
            time.sleep(0.01)
    import filecmp  # The hook does without it.

    if os.path.isfile(path) and filecmp.cmp(draft, path, shallow=False):
        return os.remove(draft)
    return os.replace(draft, path)
