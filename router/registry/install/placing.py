"""Puts a bundle into a skills folder, together with its lock entry or not at all; or takes one out."""

import glob
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from router.errors import UserError
from router.registry.fetch.bundle import Bundle
from router.registry.install.lock import Installed, read_lock, write_lock
from router.storage.documents import data_lock

UPSTREAM = ".upstream"
_STAGING = ".skill-matcher-"
_CLASHES = (FileExistsError, NotADirectoryError, IsADirectoryError)


def place(bundle: Bundle, new: Installed, old: Installed | None = None) -> dict[str, str]:
    """Over `old`, local edits are kept. Returns each file that changed on both sides, and where the new one is."""
    folder = new.folder
    try:
        os.makedirs(os.path.dirname(folder), exist_ok=True)
        with data_lock():
            lock = read_lock()
            is_update = os.path.lexists(folder)
            if is_update and (not old or os.path.islink(folder)):
                check_room(new, lock)
                return {}  # Another process has just installed the same.
            with _staging(os.path.dirname(folder)) as staging:
                conflicts = _write_draft(f"{staging}/new", bundle, old if is_update else None)
                _swap(staging, folder, lock, [*(other for other in lock if other.folder != folder), new])
            return conflicts
    except OSError as error:
        cause = (
            "one of its files has the name of a folder" if isinstance(error, _CLASHES) else error.strerror or error
        )
        raise UserError(f"{folder} or the lock could not be written: {cause}. Nothing was changed.") from error


@contextmanager
def _staging(skills: str) -> Iterator[str]:
    """A level down, so that no host takes its content for a skill; on the same disk, so that it can be renamed."""
    for left in glob.glob(f"{glob.escape(skills)}/{_STAGING}*"):
        if not os.path.exists(f"{left}/old"):  # That would be the only copy of somebody's edits.
            _delete(left)
    staging = tempfile.mkdtemp(prefix=_STAGING, dir=skills)
    try:
        yield staging
    finally:
        _delete(staging)


def _delete(staging: str) -> None:
    for folder, _, _ in os.walk(staging):
        with suppress(OSError):
            os.chmod(folder, 0o700)
    shutil.rmtree(staging, ignore_errors=True)


def _swap(staging: str, folder: str, before: list[Installed], after: list[Installed]) -> None:
    """If this is killed, a new skill is locked but missing, or an update is not locked. Both can be run again."""
    if not os.path.lexists(folder):
        with _changing_lock(before, after):
            os.rename(f"{staging}/new", folder)
        return
    try:
        os.rename(folder, f"{staging}/old")
        os.rename(f"{staging}/new", folder)
        write_lock(after)
    except BaseException:
        if os.path.exists(f"{staging}/old"):
            if os.path.exists(folder):
                os.rename(folder, f"{staging}/new")
            os.rename(f"{staging}/old", folder)
        raise


@contextmanager
def _changing_lock(before: list[Installed], after: list[Installed]) -> Iterator[None]:
    write_lock(after)
    try:
        yield
    except BaseException:
        write_lock(before)
        raise


def check_room(new: Installed, lock: list[Installed]) -> bool:
    """False if this very content is already there. Raises UserError if anything else is."""
    if not os.path.lexists(new.folder):
        return True
    # One host's skills folder may be a link to another's.
    real = os.path.realpath(new.folder)
    old = next((installed for installed in lock if os.path.realpath(installed.folder) == real), None)
    if not old or os.path.islink(new.folder):
        raise UserError(_conflict(new.folder))
    if (old.package.identity, old.ref) != (new.package.identity, new.ref):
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
            was_executable = old is not None and path in old.files and os.access(f"{old.folder}/{path}", os.X_OK)
            _write(draft, path, bundle.files[path], was_executable or path in bundle.executables)
        elif old and digest not in (old.files.get(path), old.hash_on_disk(path)):
            beside = path + UPSTREAM
            if beside in theirs - old.files.keys() and old.hash_on_disk(beside) == old.files.get(path):
                os.remove(f"{draft}/{beside}")  # From the last update, and untouched since.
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
        with _changing_lock(everything, [other for other in everything if other.folder != folder]):
            for path in ours:
                if os.path.islink(f"{folder}/{path}") or not os.path.isdir(f"{folder}/{path}"):
                    _remove_with_empty_folders(f"{folder}/{path}", os.path.dirname(folder))
    return os.path.lexists(folder)


def _is_inside(folder: str, path: str) -> bool:
    """Whether it exists, and is reached through no link: what a link leads to is never ours."""
    parent = os.path.dirname(f"{os.path.realpath(folder)}/{path}")
    return not os.path.islink(folder) and os.path.realpath(parent) == parent and os.path.lexists(f"{folder}/{path}")


def _remove_with_empty_folders(path: str, up_to: str) -> None:
    os.remove(path)
    while (path := os.path.dirname(path)) != up_to and not os.listdir(path):
        os.rmdir(path)
