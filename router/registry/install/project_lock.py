"""A project's lock, which a team shares: .skill-matcher/lock/HOST/NAME.json, one file for each skill.

With a file each, two people who install different skills never touch the same one. A skill in a subfolder of the
checkout has that subfolder's path before its name. The files come with a clone, so they are foreign text.
"""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from router.errors import UserError
from router.hosts import NAMES
from router.hosts.host import Host
from router.learning.team_files import team_folder
from router.registry.install.lock import Installed, is_safe
from router.registry.package import Package, parse_name
from router.registry.wording import one_line, shown_path
from router.storage.documents import parse_object
from router.storage.files import read_text
from router.system.paths import is_within, joinpath, normpath, realpath, relpath

FOLDER = joinpath(".skill-matcher", "lock")
FORMAT = 1
LARGEST_FILE = 1_000_000
MOST_SKILLS = 5_000
_TEXT_KEYS = ("source", "subpath", "skill", "ref", "commit", "hash")
_SHA256 = re.compile("[0-9a-f]{64}")
_COMMIT = re.compile("|[0-9a-f]{40}|[0-9a-f]{64}")
_CONFLICT_MARKER = re.compile("<{7}|={7}|>{7}")


@dataclass
class ProjectLock:
    skills: list[Installed] = field(default_factory=list)
    problems: dict[str, str] = field(default_factory=dict)  # By file. A damaged one leaves the others working.


def has_lock(root: str) -> bool:
    return os.path.isdir(joinpath(root, FOLDER)) and bool(team_folder(Host(root)))


def why_unshared(installed: Installed) -> str:
    """Why a project's skill cannot go in its lock, or ""."""
    if not team_folder(Host(installed.checkout)):
        return "the .skill-matcher folder here is your own, and not a project's"
    if _is_out_of_reach(installed.package, installed.checkout):
        return "its source is on this machine alone, and not a folder in the project"
    return ""


def _is_out_of_reach(package: Package, root: str) -> bool:
    if package.kind == "folder":
        return not is_within(package.address, realpath(root))
    return package.address.startswith("file:")


def file_of(installed: Installed) -> str:
    subfolder = relpath(installed.project, installed.shared_in)
    path = joinpath(installed.shared_in, FOLDER, installed.host, subfolder, f"{installed.name}.json")
    return normpath(path)


def read_project_lock(root: str) -> ProjectLock:
    """Ask Trust first."""
    lock = ProjectLock()
    for number, file in enumerate(_files_in(root)):
        if number == MOST_SKILLS:
            folder = joinpath(root, FOLDER)
            return ProjectLock(problems={folder: f"{folder} has over {MOST_SKILLS:,} files, so none is used."})
        try:
            lock.skills.append(_read_entry(root, file))
        except UserError as error:
            lock.problems[file] = str(error)
    return lock


def _files_in(root: str) -> Iterator[str]:
    for host in NAMES:
        for parent, subfolders, names in os.walk(joinpath(root, FOLDER, host)):
            subfolders.sort()
            yield from (joinpath(parent, name) for name in sorted(names) if _is_entry(name))


def _is_entry(name: str) -> bool:
    """Editors and macOS leave hidden files beside the real ones."""
    return name.endswith(".json") and not name.startswith(".")


def entry_for(installed: Installed) -> Installed | None:
    """What the project's lock now has in this skill's place. Raises UserError if that file is damaged."""
    if not installed.shared_in:
        return None
    file = file_of(installed)
    if os.path.lexists(file):
        return _read_entry(installed.shared_in, file)
    _require_no_link(installed.shared_in, file)
    return None


def is_still_locked(installed: Installed) -> bool:
    try:
        entry = entry_for(installed)
    except UserError:
        return False
    return entry is not None and entry.hash == installed.hash


def _require_no_link(root: str, file: str) -> None:
    """Even one that stays in the project could have us overwrite another of its files."""
    if realpath(file) != joinpath(realpath(root), relpath(file, root)):
        raise UserError(
            f"{_shown(root, file)} is a link, or lies behind one. Replace the link with the real thing."
        )


def _shown(root: str, file: str) -> str:
    return joinpath(root, shown_path(relpath(file, root)))


def _read_entry(root: str, file: str) -> Installed:
    _require_no_link(root, file)
    try:
        entry = _entry_from(_read_fields(file), root, file)
        _check(entry)
    except (ValueError, UserError) as error:
        raise UserError(f"{_shown(root, file)} cannot be used: {one_line(str(error)).rstrip('.')}.") from error
    return entry


def _read_fields(file: str) -> dict[str, Any]:
    text = read_text(file, LARGEST_FILE)
    for number, line in enumerate(text.split("\n"), 1):
        if _CONFLICT_MARKER.match(line):
            raise ValueError(f"line {number} is a merge conflict's marker. Keep one side's whole file")
    fields = parse_object(text.encode(), "it")
    if fields.get("format") != FORMAT:
        raise ValueError(f'it does not hold "format": {FORMAT}; a later release may have written it')
    for key, kind in (dict.fromkeys(_TEXT_KEYS, str) | {"files": dict}).items():
        if not isinstance(fields.get(key), kind):
            raise ValueError(f'"{key}" is missing or of the wrong type')
    return fields


def _entry_from(fields: dict[str, Any], root: str, file: str) -> Installed:
    host, *subfolders, name = Path(file).relative_to(Path(root, FOLDER)).parts
    if not "".join(subfolders).isprintable():
        raise ValueError("its folder's name cannot be printed")
    return Installed(
        name=name.removesuffix(".json"),
        host=host,
        project=joinpath(root, *subfolders),
        source=_source_from(fields["source"], root),
        subpath=fields["subpath"],
        skill=fields["skill"],
        ref=fields["ref"],
        commit=fields["commit"],
        hash=fields["hash"],
        matched="",
        installed_at="",
        files=fields["files"],
        shared_in=root,
    )


def _source_from(written: str, root: str) -> str:
    if written.startswith("./"):
        return realpath(joinpath(root, written))
    package = parse_name(written)
    if package.kind == "folder":
        raise ValueError('a local "source" must be in the project, and open with ./')
    if package.source != written:
        raise ValueError('"source" must be a plain address, with no login, path or skill in it')
    return written


def _check(entry: Installed) -> None:
    if not is_safe(entry) or "SKILL.md" not in entry.files:
        raise ValueError('its name, its "ref" or a path in "files" is not one that a skill can have')
    if not all(_SHA256.fullmatch(str(digest)) for digest in (entry.hash, *entry.files.values())):
        raise ValueError('"hash" or a value in "files" is not a SHA-256')
    if not _COMMIT.fullmatch(entry.commit):
        raise ValueError('"commit" is not the full name of a commit')
    package = entry.package
    if _is_out_of_reach(package, entry.shared_in):
        raise ValueError('"source" is a local path outside the project')
    if entry.ref:
        parse_name(str(package))  # It refuses what is no branch, tag or commit.


def require_room(new: Installed, is_update: bool) -> None:
    """Raises UserError unless writing this entry would lose nothing that a colleague has locked."""
    entry = entry_for(new)
    if not entry:
        return
    if entry.source != new.source and entry.package.identity != new.package.identity:
        raise UserError(f"{file_of(new)} locks another package under that name. Nothing was changed.")
    if entry.hash != new.hash and not is_update:
        raise UserError(
            f"{file_of(new)} locks another version. sm install --locked restores that one, "
            f"and sm update {new.name} moves the project to this one."
        )


def require_writable(installed: Installed) -> None:
    folder = os.path.dirname(file_of(installed))
    os.makedirs(folder, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise UserError(f"{folder} cannot be written. Nothing was changed.")


def content_of(installed: Installed) -> bytes:
    """With nothing of this machine or this moment, so that two people who lock one version write one file."""
    if os.path.isabs(installed.source):
        inside = Path(installed.source).relative_to(realpath(installed.shared_in))
        installed = replace(installed, source=f"./{inside.as_posix()}")
    fields = {"format": FORMAT, **{key: getattr(installed, key) for key in _TEXT_KEYS}, "files": installed.files}
    return f"{json.dumps(fields, indent=2, ensure_ascii=False)}\n".encode()


def is_written(installed: Installed) -> bool:
    """However the file was saved, so that a restore leaves the checkout as it is."""
    entry = entry_for(installed)
    return entry is not None and content_of(entry) == content_of(installed)


def delete_entry(installed: Installed) -> None:
    """With the folders that this empties, which git would not have checked out either."""
    file = Path(file_of(installed))
    file.unlink()
    for folder in file.parents:
        if folder == Path(installed.shared_in) or any(folder.iterdir()):
            return
        folder.rmdir()
