"""$SM_HOME/skills-lock.json: what was installed, from where, and exactly which bytes."""

import hashlib
import os
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from router.errors import UserError
from router.hosts import NAMES, host_named
from router.hosts.trust import require_inside
from router.registry.install import LOCK_FILE, contents
from router.registry.line_endings import as_locked
from router.registry.package import Package, folder_name, parse_name, parse_package
from router.storage import home
from router.storage.documents import read_document, write_document
from router.storage.files import read_or_empty
from router.storage.json_values import items, mapping
from router.system.files import can_be_named
from router.system.paths import joinpath, realpath

FORMAT = 1
LARGEST_CONVERTED = 50_000_000
TO_DROP_EDITS = "For the locked version, move the folder away and run sm install --locked."


@dataclass
class Installed:
    name: str
    host: str
    project: str  # Empty for the user's own folder.
    source: str
    subpath: str
    skill: str
    ref: str
    commit: str  # Empty unless the source is git.
    hash: str
    matched: str
    installed_at: str  # Empty until this user has said yes to it.
    files: dict[str, str]  # Each file's SHA-256, as it was fetched.
    shared_in: str = ""  # The checkout whose own lock has it too.

    @cached_property
    def folder(self) -> str:
        """Not stored, so that a lock works in another home."""
        host = host_named(self.host, self.project)
        skills = host.project_skills_folder(self.project) if self.project else host.folder_for_new_skills(False)
        return joinpath(skills, self.name)

    @cached_property
    def location(self) -> tuple[str, str]:
        """Equal for two entries of one folder: one host's skills folder may be a link to another's."""
        return realpath(os.path.dirname(self.folder)), self.name

    @cached_property
    def checkout(self) -> str:
        return host_named(self.host, self.project).checkout if self.project else ""

    @property
    def package(self) -> Package:
        package = parse_package(self.source) if os.path.isabs(self.source) else parse_name(self.source)
        package.subpath = self.subpath
        package.skill = self.skill
        package.ref = self.ref
        return package

    def is_in(self, skills: str) -> bool:
        return self.location[0] == realpath(skills)

    def shares_folder_with(self, other: "Installed") -> bool:
        return self.name == other.name and self.location == other.location

    def require_inside_project(self) -> None:
        """Raises UserError if a link takes a project's skills folder out of the project."""
        if self.project:
            require_inside(self.checkout, os.path.dirname(self.folder))

    @cached_property
    def is_reachable(self) -> bool:
        try:
            self.require_inside_project()
        except UserError:
            return False
        return True

    def file_on_disk(self, path: str) -> str:
        """Its full path, or "" unless it is a regular file. What a link leads to is never ours."""
        full = joinpath(self.folder, path)
        is_ours = self.is_reachable and contents.is_direct(self.folder, path) and not os.path.islink(full)
        return full if is_ours and os.path.isfile(full) else ""

    def hash_on_disk(self, path: str) -> str:
        if not (full := self.file_on_disk(path)):
            return ""
        with open(full, "rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        locked = self.files.get(path, digest)
        if digest == locked or not self.project or os.path.getsize(full) > LARGEST_CONVERTED:
            return digest
        return hashlib.sha256(as_locked(read_or_empty(full), locked)).hexdigest()

    def changed(self) -> list[str]:
        """The installed files that have since been edited or deleted."""
        differing = [path for path, digest in self.files.items() if self.hash_on_disk(path) != digest]
        return [path for path in differing if not contents.is_litter(path)]

    def added(self) -> list[str]:
        return sorted(contents.work_in(self.folder) - self.files.keys()) if self.is_reachable else []


def read_lock() -> list[Installed]:
    document = read_document(LOCK_FILE, FORMAT, {"skills": list}) or {}
    found = []
    for number, entry in enumerate(items(document.get("skills")), 1):
        given: dict[str, Any] = {"shared_in": "", **mapping(entry)}
        if not _is_whole(given) or not is_safe(installed := Installed(**given)):
            raise UserError(
                f"{home(LOCK_FILE)}: entry {number} is damaged. Mend or delete it; nothing was changed."
            )
        found.append(installed)
    return found


def _is_whole(given: dict[str, object]) -> bool:
    kinds = {field.name: str for field in fields(Installed)} | {"files": dict}
    return given.keys() == kinds.keys() and all(isinstance(given[key], kind) for key, kind in kinds.items())


def is_safe(installed: Installed) -> bool:
    """A lock may come from somebody else, and must not lead out of a skills folder or into git's options."""
    is_name = bool(installed.name) and installed.name == folder_name(installed.name)
    paths_are_inside = all(map(_is_inside, installed.files))
    can_be_written = all(can_be_named(part) for path in installed.files for part in path.split("/"))
    is_option = installed.commit.startswith("-") or installed.ref.startswith("-")
    return is_name and installed.host in NAMES and paths_are_inside and can_be_written and not is_option


def _is_inside(path: str) -> bool:
    is_plain = path.isprintable() and "\\" not in path and ":" not in path[:2]
    return is_plain and {"", ".", ".."}.isdisjoint(path.split("/"))


def write_lock(everything: list[Installed]) -> None:
    """Hold the data lock from reading to writing."""
    ordered = sorted(everything, key=lambda installed: (installed.name, installed.host, installed.project))
    write_document(LOCK_FILE, FORMAT, {"skills": list(map(_stored, ordered))})


def _stored(installed: Installed) -> dict[str, object]:
    stored = {field.name: getattr(installed, field.name) for field in fields(Installed)}
    if not installed.shared_in:
        del stored["shared_in"]
    return stored
