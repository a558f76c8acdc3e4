"""The files of a fetched source, wherever they came from. None of them is on the disk under its own name."""

import io
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from router.errors import UserError

LARGEST_ARCHIVE = 50 * 2**20
MOST_FILES = 1_000
MOST_IN_A_FOLDER = 100_000
NEVER_PACKAGED = (".git", "node_modules", "__pycache__", ".DS_Store")
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


class Denied(UserError):
    """No flag gets past this."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"Refused by policy: {reason}. Nothing was installed.")


@dataclass
class Member:
    kind: str  # "file", "link", or "other" for a submodule or a device.
    size: int
    read: Callable[[], bytes]  # A link's content is its target.
    is_executable: bool = False


Tree = dict[str, Member]


def member_of(content: bytes, is_executable: bool = False) -> Member:
    return Member("file", len(content), lambda: content, is_executable)


def folder_tree(root: str) -> Tree:
    if not os.path.isdir(root):
        raise UserError(f"{root} is not a folder.")
    tree: Tree = {}
    for folder, subfolders, files in os.walk(root, onerror=_raise):
        subfolders[:] = [name for name in subfolders if name not in NEVER_PACKAGED]
        for path in (os.path.join(folder, name) for name in subfolders + files if name not in NEVER_PACKAGED):
            status, name = os.lstat(path), os.path.relpath(path, root).replace(os.sep, "/")
            if stat.S_ISLNK(status.st_mode):
                tree[name] = Member("link", 0, partial(os.fsencode, os.readlink(path)))
            elif not stat.S_ISDIR(status.st_mode):
                kind = "file" if stat.S_ISREG(status.st_mode) else "other"
                tree[name] = Member(kind, status.st_size, partial(_read, path), bool(status.st_mode & 0o100))
        if len(tree) > MOST_IN_A_FOLDER:
            raise UserError(f"{root} holds over {MOST_IN_A_FOLDER:,} files. Name the skill's own folder.")
    return tree


def _raise(error: OSError) -> None:
    raise error


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def archive_tree(content: bytes) -> Tree:
    """A zip or a tar.gz, unpacked in memory."""
    tree: Tree = {}
    unpacked = 0
    try:
        for number, (name, member) in enumerate(
            _zipped(content) if content.startswith(b"PK") else _tarred(content)
        ):
            unpacked += member.size if member else 0
            if number > 2 * MOST_FILES or unpacked > LARGEST_ARCHIVE:
                raise Denied(f"the archive is oversize: over {MOST_FILES:,} files or {LARGEST_ARCHIVE >> 20} MiB")
            name = name.removeprefix("./")
            if member and (member.kind != "file" or name in tree):
                raise Denied(f"the archive holds a link, a special file or a second copy at {name}")
            if member:
                tree[name] = member_of(member.read(), member.is_executable)
    except _DAMAGE as error:
        raise UserError(f"The archive cannot be read as a zip or a tar.gz: {error}") from error
    return tree


def _zipped(content: bytes) -> Iterator[tuple[str, Member | None]]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    for info in archive.infolist():
        mode = info.external_attr >> 16
        kind = "file" if stat.S_IFMT(mode) in (0, stat.S_IFREG) else "other"
        member = Member(kind, info.file_size, partial(_unzip, archive, info), bool(mode & 0o100))
        yield info.filename, None if info.is_dir() else member


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    with archive.open(info) as file:
        return file.read(info.file_size + 1)  # Bounded, in case the size that it states is a lie.


def _tarred(content: bytes) -> Iterator[tuple[str, Member | None]]:
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:gz") as archive:
        for info in archive:
            file = archive.extractfile(info) if info.isreg() else None
            member = Member(
                "file" if file else "other", info.size, file.read if file else bytes, bool(info.mode & 0o100)
            )
            yield info.name, None if info.isdir() else member
