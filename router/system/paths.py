"""Paths in their normal form, and the operations on files that differ between systems.

Every path in the router has "/" between its parts, which Windows takes too, so that paths can be joined and
compared as text. These functions stand for those of `os` that would bring backslashes back in. Elsewhere than on
Windows they are the very same functions, and cost nothing.
"""

import os
import sys

__all__ = [
    "OPEN_RAW",
    "abspath",
    "expanduser",
    "is_link",
    "is_within",
    "joinpath",
    "normpath",
    "realpath",
    "relpath",
    "replace_file",
    "scandir",
]

if sys.platform == "win32":
    from router.system.windows_paths import (
        abspath,
        expanduser,
        is_link,
        joinpath,
        normpath,
        realpath,
        relpath,
        replace_file,
        scandir,
    )

    OPEN_RAW = os.O_BINARY
else:
    from os import replace as replace_file
    from os import scandir
    from os.path import abspath, expanduser, normpath, realpath, relpath
    from os.path import join as joinpath

    is_link = os.DirEntry.is_symlink
    OPEN_RAW = os.O_NONBLOCK  # For os.open: no line ending is changed, and a pipe is not waited for.


def is_within(path: str, folder: str) -> bool:
    """By their spelling alone: links are not followed. A folder is within itself."""
    return _comparable(path).startswith(_comparable(folder))


def _comparable(path: str) -> str:
    return os.path.normcase(joinpath(normpath(path), ""))
