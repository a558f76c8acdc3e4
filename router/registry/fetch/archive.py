"""A zip or a tar.gz, unpacked in memory."""

import io
import os
import posixpath
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial

from router.errors import UserError
from router.registry.fetch.tree import MOST_FILES, Denied, Member, Tree, member_of, shown

LARGEST_ARCHIVE = 50 * 2**20
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)
_ZIP_KINDS = {0: "file", stat.S_IFREG: "file", stat.S_IFLNK: "link"}


def archive_tree(content: bytes) -> Tree:
    entries = _zipped(content) if content.startswith(b"PK") else _tarred(content)
    try:
        return _unpack(entries)
    except _DAMAGE as error:
        raise UserError(f"The archive cannot be read as a zip or a tar.gz: {shown(str(error))}") from error


def _unpack(entries: Iterator[tuple[str, Member]]) -> Tree:
    tree: Tree = {}
    unpacked = 0
    for number, (name, member) in enumerate(entries):
        unpacked += member.size
        if number > 2 * MOST_FILES or unpacked > LARGEST_ARCHIVE:
            raise Denied(f"the archive is oversize: over {MOST_FILES:,} files or {LARGEST_ARCHIVE >> 20} MiB")
        if member.kind == "folder":
            continue
        path = name.removeprefix("./")
        if member.kind == "other" or path in tree:
            raise Denied(f"the archive holds a special file or a second copy at {shown(path)}")
        tree[path] = member_of(member.read(), member.is_executable, member.kind)
    return tree


def _zipped(content: bytes) -> Iterator[tuple[str, Member]]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    for info in archive.infolist():
        mode = info.external_attr >> 16
        kind = "folder" if info.filename.endswith("/") else _ZIP_KINDS.get(stat.S_IFMT(mode), "other")
        yield info.filename, Member(kind, info.file_size, partial(_unzip, archive, info), bool(mode & stat.S_IXUSR))


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    with archive.open(info) as file:
        return file.read(info.file_size + 1)  # Bounded, in case the size that it states is a lie.


def _tarred(content: bytes) -> Iterator[tuple[str, Member]]:
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:gz") as archive:
        for info in archive:
            yield info.name, _tar_member(archive, info)


def _tar_member(archive: tarfile.TarFile, info: tarfile.TarInfo) -> Member:
    if info.issym():
        return member_of(os.fsencode(info.linkname), kind="link")
    if info.islnk():  # A hard link's target starts from the archive's root.
        way_up = "../" * posixpath.normpath(info.name).count("/")
        return member_of(os.fsencode(posixpath.join(way_up, info.linkname)), kind="link")
    if info.isreg() and (file := archive.extractfile(info)):
        return Member("file", info.size, file.read, bool(info.mode & stat.S_IXUSR))
    return Member("folder" if info.isdir() else "other")
