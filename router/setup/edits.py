"""Changes to the user's files: all are checked before any is made, and each is recorded for undoing."""

import os
import shutil
import stat
from collections.abc import Callable
from dataclasses import dataclass, field

from router.errors import UserError
from router.hosts.block import LARGEST_FILE
from router.setup.record import Original, Record, read_record, write_record
from router.storage.contents import empty_folders
from router.storage.documents import data_lock
from router.storage.files import Draft, read_bounded, remove, write_atomically, write_through
from router.system.paths import realpath, replace_file


@dataclass
class Edit:
    path: str
    what: str
    content: bytes | None  # None for no file.
    is_removal: bool = False
    is_shared: bool = False  # Whether another installation still has lines in the file.
    original: Original | None = None  # Given if the file holds nothing of ours yet.

    def changes_anything(self) -> bool:
        return self.content != read_for_edit(self.path)


@dataclass
class Plan:
    record: Record  # With the installations as they will be.
    edits: list[Edit] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def add(self, edit: Edit) -> None:
        """Leaves out an edit that changes nothing, and refuses one that cannot be made."""
        target = realpath(edit.path)
        is_planned = any(realpath(other.path) == target for other in self.edits)
        if edit.changes_anything() and not is_planned:
            _require_writable(edit.path)
            self.edits.append(edit)


def read_for_edit(path: str) -> bytes | None:
    """None if there is no such file."""
    try:
        return read_bounded(path, LARGEST_FILE)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}. Nothing was changed.") from error
    except ValueError as error:
        raise UserError(f"{path} cannot be read: {error}. Nothing was changed.") from error


def carry_out(make_plan: Callable[[Record], Plan]) -> Plan:
    """Plans twice: taking the lock makes $SM_HOME, which a refusal should not leave behind."""
    plan = make_plan(read_record())
    if not plan.edits and plan.record == read_record():
        return plan
    users_folders = empty_folders()
    with data_lock():
        plan = make_plan(read_record())
        record = plan.record
        record.folders_found = record.folders_found or users_folders
        _apply(plan.edits, record)
    return plan


def write_edit(edit: Edit) -> None:
    if edit.content is None:
        remove(edit.path)
    elif os.path.exists(edit.path):
        _rewrite(realpath(edit.path), edit.content)
    else:
        write_atomically(edit.path, edit.content)


def _apply(edits: list[Edit], record: Record) -> None:
    """The record gains an entry before its file is written and loses it afterwards, so a crash loses none."""
    for edit in edits:
        if edit.original:
            target = realpath(edit.path)
            record.files[target] = edit.original
            record.folders_made += [path for path in _missing_folders(target) if path not in record.folders_made]
    if any(edit.original for edit in edits):
        write_record(record)
    for edit in edits:
        target = realpath(edit.path)
        if edit.content is None and target in record.files:
            remove(target)  # If the user's link led nowhere before, it does so again.
        else:
            write_edit(edit)
        if edit.is_removal and not edit.is_shared:
            record.files.pop(target, None)
    if any(edit.is_removal for edit in edits):
        _remove_empty_folders(record)
    write_record(record)


def _remove_empty_folders(record: Record) -> None:
    for folder in sorted(record.folders_made, reverse=True):  # Children first.
        if os.path.isdir(folder) and not os.path.islink(folder) and not os.listdir(folder):
            os.rmdir(folder)
        # One that holds only the user's files is theirs from now on.
        if not any(path.startswith(folder + "/") for path in record.files):
            record.folders_made.remove(folder)


def _missing_folders(path: str) -> list[str]:
    """The nearest first."""
    folders = []
    while not os.path.exists(path := os.path.dirname(path)):
        folders.append(path)
    return folders


def _require_writable(path: str) -> None:
    target = realpath(path)
    folder = os.path.dirname([target, *_missing_folders(target)][-1])
    if not os.access(folder, os.W_OK):
        raise UserError(f"{path} cannot be written, since {folder} is read-only. Nothing was changed.")
    # The mode is tested too: it says what the user wants, even where the system would let us write.
    if os.path.exists(target) and not (os.access(target, os.W_OK) and os.stat(target).st_mode & stat.S_IWUSR):
        raise UserError(f"{path} cannot be written, since it is read-only. Nothing was changed.")


def _rewrite(target: str, content: bytes) -> None:
    """Atomically, unless a new file in its place would lose the owner or the other hard links."""
    with Draft(target) as draft:
        with open(draft, "xb") as file:
            shutil.copystat(target, draft)
            write_through(file, content)
        old, new = os.stat(target), os.stat(draft)
        if old.st_nlink == 1 and (old.st_uid, old.st_gid) == (new.st_uid, new.st_gid):
            replace_file(draft, target)
            return
    # The draft has shown that the disk has room.
    with open(target, "r+b") as file:
        file.write(content)
        file.truncate()
