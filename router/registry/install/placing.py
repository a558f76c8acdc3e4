"""Puts a bundle into a skills folder, together with its lock entry or not at all; or takes one out."""

import os
import shutil
import tempfile

from router.errors import UserError
from router.registry.fetch.bundle import Bundle
from router.registry.install import contents, project_lock
from router.registry.install.lock import Installed, read_lock, write_lock
from router.registry.install.recovery import ENTRY, NEW, OLD, STAGING, recover_in, settle, write_plan
from router.registry.wording import some_of
from router.storage.documents import data_lock
from router.storage.files import write_atomically
from router.system.files import require_nameable
from router.system.paths import joinpath

UPSTREAM = ".upstream"
_CLASHES = (FileExistsError, NotADirectoryError, IsADirectoryError)


def has_room(new: Installed, lock: list[Installed]) -> bool:
    """False if this very content is already there. Raises UserError if anything else is."""
    require_nameable(new.name)
    new.require_inside_project()
    if contents.is_vacant(new.folder):
        return True
    old = next((installed for installed in lock if installed.shares_folder_with(new)), None)
    if not old or os.path.islink(new.folder):
        raise UserError(
            f"{new.folder} already exists, and sm did not install it. Move it away first; nothing was changed."
        )
    is_namesake = old.subpath and new.subpath and old.subpath != new.subpath and old.hash != new.hash
    if is_namesake or old.package.identity != new.package.identity or old.ref != new.ref:
        raise UserError(f"{new.folder} holds {old.package}. Remove that first: sm remove {old.name}")
    if old.hash != new.hash:
        raise UserError(f"Another version of {old.name} is installed. sm update {old.name} shows what changed.")
    return False


def place(bundle: Bundle, new: Installed, old: Installed | None = None) -> dict[str, str]:
    """Over `old`, local edits are kept. Returns each file that changed on both sides, and where the new one is."""
    require_nameable(new.name)
    new.require_inside_project()
    skills = os.path.dirname(new.folder)
    try:
        os.makedirs(skills, exist_ok=True)
        with data_lock():
            recover_in(skills)
            project_lock.require_room(new, is_update=old is not None)
            if os.path.islink(new.folder) or contents.is_vacant(new.folder):
                old = None
            if not old and not has_room(new, read_lock()):
                return {}  # Another process has just installed the same.
            if old:
                _record(old)
            return _swap_in(bundle, new, old)
    except OSError as error:
        cause = error.strerror or str(error)
        if isinstance(error, _CLASHES):
            cause = "one of its files has the name of a folder"
        raise UserError(f"{new.folder} or the lock could not be written: {cause}. Nothing was changed.") from error


def _record(old: Installed) -> None:
    """Recovery goes by the user's lock, which does not yet know a version that came with a clone or a pull."""
    if not old.installed_at:
        write_lock([*_locked_elsewhere(old), old])


def _swap_in(bundle: Bundle, new: Installed, old: Installed | None) -> dict[str, str]:
    """recovery.py gives the reasons for this order."""
    # A level down, so that no host takes its content for a skill; on the same disk, so that it can be renamed.
    staging = tempfile.mkdtemp(prefix=STAGING, dir=os.path.dirname(new.folder))
    draft = joinpath(staging, NEW)
    try:
        copied = contents.versions_in(new.folder)
        if os.path.lexists(new.folder):
            shutil.copytree(new.folder, draft, symlinks=True)
        conflicts = _write_draft(draft, bundle, old)
        write_plan(staging, new)
        if os.path.exists(joinpath(staging, ENTRY)):
            project_lock.require_writable(new)
        if os.path.lexists(new.folder):
            _move_aside(new.folder, joinpath(staging, OLD), copied)
        write_lock([*_locked_elsewhere(new), new])
    finally:
        settle(staging)
    return conflicts


def _move_aside(folder: str, aside: str, copied: dict[str, tuple[int, ...]]) -> None:
    """An editor takes no lock of ours. Only once the folder has moved can nothing more be saved into it."""
    os.rename(folder, aside)
    if contents.versions_in(aside) != copied:
        os.rename(aside, folder)
        raise UserError(f"A file in {folder} was saved meanwhile. Nothing was changed; run the command again.")


def _locked_elsewhere(installed: Installed) -> list[Installed]:
    return [other for other in read_lock() if not other.shares_folder_with(installed)]


def _write_draft(draft: str, bundle: Bundle, old: Installed | None) -> dict[str, str]:
    """Into a copy of what is there now."""
    edited = set(old.changed()) if old else set()
    contents.delete(draft, old.files.keys() - edited if old else set())
    users_own = edited | set(contents.paths_in(draft))
    conflicts = {}
    for path, digest in bundle.hashes.items():
        if path not in users_own:
            was_executable = old is not None and path in old.files and os.access(f"{old.folder}/{path}", os.X_OK)
            _write(draft, path, bundle.files[path], was_executable or path in bundle.executables)
        elif old and digest not in (old.files.get(path), old.hash_on_disk(path)):
            conflicts[path] = _write_beside(draft, path, bundle, old)
    return conflicts


def _write_beside(draft: str, path: str, bundle: Bundle, old: Installed) -> str:
    beside = path + UPSTREAM
    if beside not in old.files and old.hash_on_disk(beside) == old.files.get(path):
        os.remove(joinpath(draft, beside))  # From the last update, and untouched since.
    while beside in bundle.files or os.path.lexists(joinpath(draft, beside)):
        beside += UPSTREAM
    _write(draft, beside, bundle.files[path], is_executable=False)
    return beside


def _write(draft: str, path: str, content: bytes, is_executable: bool) -> None:
    if not contents.is_direct(draft, path):
        raise UserError(f"{path} would be written through a link that you added. Nothing was changed.")
    full = joinpath(draft, path)
    mode = 0o777 if is_executable else 0o666
    os.makedirs(os.path.dirname(full), exist_ok=True)
    with open(full, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)


def share(installed: Installed) -> None:
    """Enters a skill that is in place already in its project's lock."""
    with data_lock():
        project_lock.require_room(installed, is_update=False)
        if project_lock.entry_for(installed):
            return
        project_lock.require_writable(installed)
        write_lock([*_locked_elsewhere(installed), installed])
        write_atomically(project_lock.file_of(installed), project_lock.content_of(installed))


def take_out(installed: Installed, with_edits: bool) -> bool:
    """Deletes the files that were installed. Returns whether files of the user's own remain."""
    installed.require_inside_project()
    folder = installed.folder
    with data_lock():
        present = set(contents.paths_in(folder))
        edited = [path for path in installed.changed() if path in present]
        if edited and not with_edits:
            raise UserError(f"You changed {some_of(edited)} in {folder}. Add --force to remove it all the same.")
        # The entry goes last, so that a removal that is killed can be run again. A full disk must show first.
        write_lock(read_lock())
        entry = project_lock.entry_for(installed)
        is_shared = entry is not None and entry.package.identity == installed.package.identity
        if is_shared:
            project_lock.require_writable(installed)
        contents.delete(folder, set(installed.files))
        if is_shared:
            project_lock.delete_entry(installed)
        write_lock(_locked_elsewhere(installed))
    return os.path.lexists(folder)
