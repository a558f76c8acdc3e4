"""$SM_HOME/skills-lock.json: what was installed, from where, and exactly which bytes."""

import hashlib
import os
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any

from router.errors import UserError
from router.hosts import NAMES, host_named
from router.hosts.host import Host
from router.hosts.trust import require_inside
from router.registry.install import contents
from router.registry.package import Package, folder_name, parse_name, parse_package
from router.storage.documents import read_document, write_document
from router.storage.home import home
from router.storage.json_values import items, mapping

FILE = "skills-lock.json"
FORMAT = 1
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
    installed_at: str
    files: dict[str, str]  # Each file's SHA-256, as it was fetched.

    @cached_property
    def folder(self) -> str:
        """Not stored, so that a lock works in another home."""
        host = host_named(self.host, self.project)
        skills = host.project_skills_folder(self.project) if self.project else host.folder_for_new_skills(False)
        return os.path.join(skills, self.name)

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
        """One host's skills folder may be a link to another's."""
        return os.path.realpath(os.path.dirname(self.folder)) == os.path.realpath(skills)

    def shares_folder_with(self, other: "Installed") -> bool:
        return self.name == other.name and self.is_in(os.path.dirname(other.folder))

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
        full = os.path.join(self.folder, path)
        is_ours = self.is_reachable and contents.is_direct(self.folder, path) and not os.path.islink(full)
        return full if is_ours and os.path.isfile(full) else ""

    def hash_on_disk(self, path: str) -> str:
        if not (full := self.file_on_disk(path)):
            return ""
        with open(full, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def changed(self) -> list[str]:
        """The installed files that have since been edited or deleted."""
        differing = [path for path, digest in self.files.items() if self.hash_on_disk(path) != digest]
        return [path for path in differing if not contents.is_litter(path)]

    def added(self) -> list[str]:
        return sorted(contents.work_in(self.folder) - self.files.keys()) if self.is_reachable else []


def read_lock() -> list[Installed]:
    document = read_document(FILE, FORMAT, {"skills": list}) or {}
    found = []
    for number, entry in enumerate(items(document.get("skills")), 1):
        given: dict[str, Any] = mapping(entry)
        if not _is_whole(given) or not _is_safe(installed := Installed(**given)):
            raise UserError(f"{home(FILE)}: entry {number} is damaged. Mend or delete it; nothing was changed.")
        found.append(installed)
    return found


def _is_whole(given: dict[str, object]) -> bool:
    kinds = {field.name: str for field in fields(Installed)} | {"files": dict}
    return given.keys() == kinds.keys() and all(isinstance(given[key], kind) for key, kind in kinds.items())


def _is_safe(installed: Installed) -> bool:
    """A lock may come from somebody else, and must not lead out of a skills folder or into git's options."""
    is_name = bool(installed.name) and installed.name == folder_name(installed.name)
    paths_are_inside = all({"", ".", ".."}.isdisjoint(path.split("/")) for path in installed.files)
    is_option = installed.commit.startswith("-") or installed.ref.startswith("-")
    return is_name and installed.host in NAMES and paths_are_inside and not is_option


def write_lock(everything: list[Installed]) -> None:
    """Hold the data lock from reading to writing."""
    ordered = sorted(everything, key=lambda installed: (installed.name, installed.host, installed.project))
    write_document(FILE, FORMAT, {"skills": [asdict(installed) for installed in ordered]})


def installed_here(host: Host, only_project: bool = False) -> list[Installed]:
    """What this host would load here, and what it has anywhere else in this checkout."""
    folders = {folder for folder, _ in host.skill_folders()}
    here = []
    for installed in read_lock():
        is_loaded = os.path.dirname(installed.folder) in folders
        is_in_checkout = installed.host == host.name and installed.checkout == host.checkout
        if (is_loaded or is_in_checkout) and (installed.project or not only_project):
            here.append(installed)
    return here


def in_other_hosts(host: Host) -> list[Installed]:
    """What only another host would load here."""
    here = installed_here(host)
    return [other for other in read_lock() if other.checkout in ("", host.checkout) and other not in here]


def installed_named(name: str, host: Host, in_project: bool) -> Installed:
    """By its name or its package. The host's own comes first, then the user's, then the nearest project's."""
    package = parse_package(name) if set("/@") & set(name) else None
    if package:
        name = str(package)  # As typed, it may hold a login.

    def is_meant(installed: Installed) -> bool:
        if name.lower() in (installed.name, installed.skill.lower()):
            return True
        return package is not None and package.identity == installed.package.identity

    def distance(installed: Installed) -> tuple[bool, int]:
        nearest_first = ["", host.project, *host.project_folders, installed.project]
        return installed.host != host.name, nearest_first.index(installed.project)

    here = installed_here(host, in_project)
    if found := list(filter(is_meant, here)):
        return min(found, key=distance)
    if other := next(filter(is_meant, in_other_hosts(host)), None):
        raise UserError(f"{name} was installed for another host. Add --host {other.host}.")
    known = ", ".join(installed.name for installed in here) or "nothing"
    raise UserError(f"{name} is not in the lock, so sm leaves it alone. Here the lock has: {known}.")
