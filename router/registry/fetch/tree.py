"""The files of a source, wherever they came from. None that was fetched is on the disk under its own name."""

import os
import stat
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from router.errors import UserError
from router.system.paths import joinpath, scandir
from router.text import quoted

MOST_FILES = 1_000
MOST_IN_A_FOLDER = 100_000
LONGEST_SHOWN = 200
NEVER_PACKAGED = (".git", "node_modules", "__pycache__", ".DS_Store")


class Denied(UserError):
    """No flag gets past this."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"Refused by policy: {reason}. Nothing was installed.")


@dataclass
class Member:
    kind: str  # "file", "link", "submodule", or "other" for what cannot be installed.
    size: int = 0
    read: Callable[[], bytes] = bytes  # A link's content is its target.
    is_executable: bool = False
    fetch: "Callable[[], Tree]" = dict  # A submodule's files, or none if they cannot be had.


Tree = dict[str, Member]


def shown(foreign: str) -> str:
    """A name or a path that a source supplied, for an error message."""
    return quoted(foreign, LONGEST_SHOWN)


def member_of(content: bytes, is_executable: bool = False, kind: str = "file") -> Member:
    return Member(kind, len(content), lambda: content, is_executable)


def under(tree: Tree, folder: str) -> Tree:
    """What a folder holds, by paths that are relative to it."""
    prefix = f"{folder}/" if folder else ""
    return {path.removeprefix(prefix): member for path, member in tree.items() if path.startswith(prefix)}


def mount(tree: Tree, path: str) -> None:
    """Puts a submodule's files in its place."""
    files = tree[path].fetch()
    if not files:
        tree[path] = Member("other")
        return
    del tree[path]
    tree.update({f"{path}/{inner}": member for inner, member in files.items()})


def folder_tree(root: str, is_skipped: Callable[[str], bool] = lambda _: False) -> Tree:
    """`is_skipped` is asked about the relative path of each file and folder."""
    if not os.path.isdir(root):
        raise UserError(f"{root} is not a folder.")
    tree: Tree = {}
    waiting = [""]
    while waiting:
        prefix = waiting.pop()
        with scandir(joinpath(root, prefix)) as entries:
            for entry in entries:
                path = prefix + entry.name
                if entry.name in NEVER_PACKAGED or is_skipped(path):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(f"{path}/")
                else:
                    tree[path] = _on_disk(entry.path)
        if len(tree) > MOST_IN_A_FOLDER:
            raise UserError(f"{root} holds over {MOST_IN_A_FOLDER:,} files. Name the skill's own folder.")
    return tree


def _on_disk(path: str) -> Member:
    status = os.lstat(path)
    if stat.S_ISREG(status.st_mode):
        return Member("file", status.st_size, Path(path).read_bytes, bool(status.st_mode & stat.S_IXUSR))
    if stat.S_ISLNK(status.st_mode) and os.path.exists(path):
        return Member("link", 0, partial(os.fsencode, os.readlink(path)))
    return Member("other")
