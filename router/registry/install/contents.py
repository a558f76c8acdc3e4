"""What an installed skill's folder holds, and which of it is nobody's work."""

import os
from collections.abc import Iterator
from contextlib import suppress

from router.system.paths import joinpath, realpath, relpath

_CACHE_FOLDERS = {".pytest_cache", ".mypy_cache", ".ruff_cache"}
_FILE_MANAGERS_OWN = {".DS_Store", "Thumbs.db", "desktop.ini"}
# These are no edits either, but a person may have changed what is in them, so they are never deleted.
_TOOL_FOLDERS = {"node_modules", ".venv", ".git"}


def paths_in(folder: str) -> Iterator[str]:
    """Of everything but folders, written as in the lock. No link is followed."""
    if os.path.islink(folder):
        return
    for parent, subfolders, files in os.walk(folder):
        links = [name for name in subfolders if os.path.islink(joinpath(parent, name))]
        for name in files + links:
            yield relpath(joinpath(parent, name), folder)


def is_litter(path: str) -> bool:
    """Whether running or browsing a skill leaves such a file, which comes back by itself if it is deleted."""
    *folders, name = path.split("/")
    is_bytecode = folders[-1:] == ["__pycache__"] and name.endswith(".pyc")
    return is_bytecode or name in _FILE_MANAGERS_OWN or not _CACHE_FOLDERS.isdisjoint(folders)


def work_in(folder: str) -> set[str]:
    """The paths of what somebody wrote."""
    return {path for path in paths_in(folder) if not is_litter(path) and _TOOL_FOLDERS.isdisjoint(path.split("/"))}


def versions_in(folder: str) -> dict[str, tuple[int, ...]]:
    """Changes when a file is saved, added or deleted, but not when the folder is moved."""
    statuses = {path: os.lstat(joinpath(folder, path)) for path in paths_in(folder) if not is_litter(path)}
    return {path: (status.st_mtime_ns, status.st_size, status.st_ino) for path, status in statuses.items()}


def is_vacant(folder: str) -> bool:
    """Whether a skill can go here without displacing anybody's work."""
    if not os.path.lexists(folder):
        return True
    return os.path.isdir(folder) and not os.path.islink(folder) and not work_in(folder)


def is_direct(folder: str, path: str) -> bool:
    """Whether no link lies on the way to it, from the folder itself on. What a link leads to is never ours."""
    parent = os.path.dirname(joinpath(realpath(folder), *path.split("/")))
    return not os.path.islink(folder) and realpath(parent) == parent


def delete(folder: str, paths: set[str]) -> None:
    """Deletes these files and any litter, then the folders that this has emptied, the skill's own included."""
    for path in paths | set(filter(is_litter, paths_in(folder))):
        if not is_direct(folder, path):
            continue
        full = joinpath(folder, path)
        if os.path.islink(full) or os.path.isfile(full):
            os.remove(full)
        _remove_empty_parents(folder, path)


def _remove_empty_parents(folder: str, path: str) -> None:
    while path:
        path = os.path.dirname(path)
        with suppress(OSError):
            os.rmdir(joinpath(folder, path))
