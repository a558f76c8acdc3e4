"""The staging folder through which a skill is put in place, and what is made of one that was left behind.

A change takes these steps, under the data lock:

1. The skill is written to STAGING/new, and then its name and hash to STAGING/plan. If a project's lock is to
   change, its new file is written to STAGING/entry.
2. The installed folder, if there is one, moves to STAGING/old.
3. The lock is written. This alone decides whether the change has happened.
4. `settle` moves whichever of the two the lock describes into place, and makes the project's lock agree.

So a change that succeeded, one that failed and one that was killed all end in the same way.
"""

import glob
import os
import shutil
from contextlib import suppress

from router.errors import UserError
from router.registry.install import project_lock
from router.registry.install.lock import Installed, read_lock
from router.registry.package import folder_name
from router.storage.documents import data_lock
from router.storage.files import read_or_empty, read_text
from router.system.files import delete_tree
from router.system.paths import joinpath

STAGING = ".skill-matcher-"
NEW, OLD, PLAN, ENTRY = "new", "old", "plan", "entry"
_SPENT = ".spent"
_LARGEST_PLAN = 1_000


def recover_interrupted() -> list[str]:
    """Finishes or undoes each install and update that was killed. Returns the folders that it put in place.

    It raises nothing: a damaged lock, or a folder that is still missing, is reported by whatever needs it.
    """
    try:
        lock = read_lock()
    except UserError:
        return []
    recovered = []
    for skills in _skills_folders(lock):
        if _left_in(skills):
            with suppress(UserError, OSError), data_lock():
                recovered += recover_in(skills)
    return recovered


def recover_in(skills: str) -> list[str]:
    """Hold the data lock, so that a change which is still running is not taken for one that was killed."""
    return [folder for staging in _left_in(skills) if (folder := settle(staging))]


def write_plan(staging: str, new: Installed) -> None:
    with open(joinpath(staging, PLAN), "x", encoding="utf-8") as file:
        file.write(f"{new.name}\n{new.hash}")
    if new.shared_in and not project_lock.is_written(new):
        with open(joinpath(staging, ENTRY), "xb") as entry:
            entry.write(project_lock.content_of(new))


def settle(staging: str) -> str:
    """Empties a staging folder as the lock says. Returns the folder that it put in place, or ""."""
    placed = ""
    if staging.endswith(_SPENT):
        _delete(staging)
        return ""
    new = joinpath(staging, NEW)
    old = joinpath(staging, OLD)
    name, planned_hash = _read_plan(staging)
    if not name and os.path.lexists(old):
        name = _name_of(staging)
    namesakes = [installed for installed in read_lock() if installed.name == name]
    owner = next((installed for installed in namesakes if installed.is_in(os.path.dirname(staging))), None)
    if owner and owner.hash == planned_hash:
        if os.path.lexists(new) and (os.path.lexists(old) or not os.path.lexists(owner.folder)):
            placed = _move_in(new, owner.folder)
        _share(joinpath(staging, ENTRY), owner)
    elif os.path.lexists(old):
        if not owner:
            return ""  # It may be the only copy of somebody's edits.
        placed = _move_in(old, owner.folder)
    # Renamed first, since what is half deleted must not pass for something to put back.
    os.rename(staging, staging + _SPENT)
    _delete(staging + _SPENT)
    return placed


def _share(draft: str, installed: Installed) -> None:
    """A draft that a kill cut short, or that came with a clone, is not what the user's lock describes."""
    if installed.shared_in and read_or_empty(draft) == project_lock.content_of(installed):
        project_lock.require_room(installed, is_update=True)
        project_lock.require_writable(installed)
        shutil.move(draft, project_lock.file_of(installed))


def _skills_folders(lock: list[Installed]) -> list[str]:
    folders = set()
    one_of_each = {(installed.host, installed.project): installed for installed in lock}
    for installed in one_of_each.values():
        with suppress(UserError):
            installed.require_inside_project()
            folders.add(os.path.dirname(installed.folder))
    return sorted(folders)


def _left_in(skills: str) -> list[str]:
    found = glob.glob(joinpath(glob.escape(skills), f"{STAGING}*"))
    return [path for path in sorted(found) if os.path.isdir(path) and not os.path.islink(path)]


def _read_plan(staging: str) -> tuple[str, str]:
    try:
        name, _, planned_hash = read_text(joinpath(staging, PLAN), _LARGEST_PLAN).partition("\n")
    except ValueError:
        return "", ""
    return name, planned_hash


def _name_of(staging: str) -> str:
    """For a staging folder with no plan, as the first release left them."""
    from router.catalog.skill import read_skill  # It imports yaml, and every command may import this module.

    files = [joinpath(staging, version, "SKILL.md") for version in (NEW, OLD)]
    return next((folder_name(read_skill(file).alias) for file in files if os.path.isfile(file)), "")


def _move_in(source: str, folder: str) -> str:
    """Beside its place if something else has taken that meanwhile."""
    while os.path.lexists(folder):
        folder += ".recovered"
    os.rename(source, folder)
    return folder


def _delete(staging: str) -> None:
    delete_tree(staging)
