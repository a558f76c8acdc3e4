"""Puts a bundle into a skills folder, together with its lock entry or not at all; or takes one out."""

import os
import shutil
import tempfile

from router.errors import UserError
from router.registry.bundle import Bundle
from router.registry.lock import Installed, read_lock, write_lock
from router.stored import data_lock

UPSTREAM = ".upstream"


def place(bundle: Bundle, new: Installed, old: Installed | None = None) -> dict[str, str]:
    """Over `old`, local edits are kept. Returns each file that changed on both sides, and where the new one is."""
    folder = new.folder
    os.makedirs(os.path.dirname(folder), exist_ok=True)
    with data_lock():
        others = [installed for installed in read_lock() if installed.folder != folder]
        is_there = os.path.lexists(folder)
        if is_there and (not old or os.path.islink(folder)):
            raise UserError(_conflict(folder))
        # One level down, so that no host takes it for a skill; in the same folder, so that it can be renamed.
        staging = tempfile.mkdtemp(prefix=".skill-matcher-", dir=os.path.dirname(folder))
        draft, replaced = f"{staging}/new", f"{staging}/old"
        try:
            conflicts = _write_draft(draft, bundle, old if is_there else None)
            if is_there:
                os.rename(folder, replaced)
            os.rename(draft, folder)
            try:
                write_lock([*others, new])
            except BaseException:
                os.rename(folder, draft)
                raise
        finally:
            if os.path.exists(replaced) and not os.path.lexists(folder):
                os.rename(replaced, folder)
            shutil.rmtree(staging, ignore_errors=True)
    return conflicts


def check_room(new: Installed, lock: list[Installed]) -> bool:
    """False if this very content is already there. Raises UserError if anything else is."""
    if not os.path.lexists(new.folder):
        return True
    old = next((installed for installed in lock if installed.folder == new.folder), None)
    if not old or os.path.islink(new.folder):
        raise UserError(_conflict(new.folder))
    if old.package.identity != new.package.identity:
        raise UserError(f"{new.folder} holds {old.package}. Remove that first: sm remove {old.name}")
    if old.hash != new.hash:
        raise UserError(f"Another version of {old.name} is installed. sm update {old.name} shows what changed.")
    return False


def _conflict(folder: str) -> str:
    return f"{folder} already exists, and sm did not install it. Move it away first; nothing was changed."


def _write_draft(draft: str, bundle: Bundle, old: Installed | None) -> dict[str, str]:
    theirs: set[str] = set()
    if old:
        shutil.copytree(old.folder, draft, symlinks=True)
        theirs = {*old.changed(), *old.added()}
        for path in old.files.keys() - theirs:
            _remove_with_empty_folders(f"{draft}/{path}", draft)
    conflicts = {}
    for path, digest in bundle.hashes.items():
        if path not in theirs:
            _write(draft, path, bundle.files[path], path in bundle.executables)
        elif old and digest not in (old.files.get(path), old.hash_on_disk(path)):
            beside = path + UPSTREAM
            while beside in bundle.files or os.path.lexists(f"{draft}/{beside}"):
                beside += UPSTREAM
            _write(draft, beside, bundle.files[path], False)
            conflicts[path] = beside
    return conflicts


def _write(draft: str, path: str, content: bytes, is_executable: bool) -> None:
    full = f"{draft}/{path}"
    if os.path.realpath(full) != f"{os.path.realpath(draft)}/{path}":
        raise UserError(f"{path} would be written through a link that you added. Nothing was changed.")
    os.makedirs(os.path.dirname(full), exist_ok=True)
    with open(
        full, "xb", opener=lambda name, flags: os.open(name, flags, 0o777 if is_executable else 0o666)
    ) as file:
        file.write(content)


def take_out(installed: Installed, with_edits: bool) -> bool:
    """Deletes the files that were installed. Returns whether files of the user's own remain."""
    folder = installed.folder
    with data_lock():
        everything = read_lock()
        ours = [path for path in installed.files if _is_inside(folder, path)]
        edited = [path for path in ours if not installed.is_intact(path)]
        if edited and not with_edits:
            raise UserError(
                f"You changed {', '.join(edited[:5])} in {folder}. Add --force to remove it all the same."
            )
        for path in ours:
            if os.path.islink(f"{folder}/{path}") or not os.path.isdir(f"{folder}/{path}"):
                _remove_with_empty_folders(f"{folder}/{path}", os.path.dirname(folder))
        write_lock([other for other in everything if other.folder != folder])
    return os.path.lexists(folder)


def _is_inside(folder: str, path: str) -> bool:
    """Whether it exists, and is reached through no link: what a link leads to is never ours."""
    parent = os.path.dirname(f"{os.path.realpath(folder)}/{path}")
    return not os.path.islink(folder) and os.path.realpath(parent) == parent and os.path.lexists(f"{folder}/{path}")


def _remove_with_empty_folders(path: str, up_to: str) -> None:
    os.remove(path)
    while (path := os.path.dirname(path)) != up_to and not os.listdir(path):
        os.rmdir(path)
