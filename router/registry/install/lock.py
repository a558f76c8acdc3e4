"""$SM_HOME/skills-lock.json: what was installed, from where, and exactly which bytes."""

import hashlib
import os
from dataclasses import dataclass, fields

from router.errors import UserError
from router.hosts import host_named
from router.hosts.host import Host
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

    @property
    def folder(self) -> str:
        """Not stored, so that a lock works in another home."""
        return f"{host_named(self.host, self.project).folder_for_new_skills(bool(self.project))}/{self.name}"

    @property
    def package(self) -> Package:
        package = parse_package(self.source) if os.path.isabs(self.source) else parse_name(self.source)
        package.subpath, package.skill, package.ref = self.subpath, self.skill, self.ref
        return package

    def is_intact(self, path: str) -> bool:
        return self.hash_on_disk(path) == self.files.get(path)

    def hash_on_disk(self, path: str) -> str:
        """Empty unless it is a regular file. What a link leads to is never ours."""
        folder = self.folder
        full = f"{folder}/{path}"
        if os.path.islink(folder) or os.path.realpath(full) != f"{os.path.realpath(folder)}/{path}":
            return ""
        if not os.path.isfile(full):
            return ""
        with open(full, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def changed(self) -> list[str]:
        """The installed files that have since been edited or deleted."""
        return [path for path in self.files if not self.is_intact(path)]

    def added(self) -> list[str]:
        from router.registry.fetch.tree import folder_tree

        return sorted(folder_tree(self.folder).keys() - self.files.keys()) if os.path.isdir(self.folder) else []


def read_lock() -> list[Installed]:
    found = []
    for number, given in enumerate(
        map(mapping, items((read_document(FILE, FORMAT, {"skills": list}) or {}).get("skills"))), 1
    ):
        kinds = {field.name: dict if field.name == "files" else str for field in fields(Installed)}
        is_whole = given.keys() == kinds.keys() and all(isinstance(given[key], kind) for key, kind in kinds.items())
        installed = Installed(**given) if is_whole else None  # type: ignore[arg-type]
        if not installed or not _is_safe(installed):
            raise UserError(f"{home(FILE)}: entry {number} is damaged. Mend or delete it; nothing was changed.")
        found.append(installed)
    return found


def _is_safe(installed: Installed) -> bool:
    """A lock may come from somebody else, and must not lead out of a skills folder or into git's options."""
    paths_are_inside = all({"", ".", ".."}.isdisjoint(path.split("/")) for path in installed.files)
    is_revision = not (installed.commit.startswith("-") or installed.ref.startswith("-"))
    return (
        bool(installed.name) and installed.name == folder_name(installed.name) and paths_are_inside and is_revision
    )


def write_lock(everything: list[Installed]) -> None:
    """Hold the data lock from reading to writing."""
    ordered = sorted(everything, key=lambda installed: (installed.name, installed.host, installed.project))
    write_document(FILE, FORMAT, {"skills": list(map(vars, ordered))})


def installed_here(host: Host, only_project: bool = False) -> list[Installed]:
    """What this host would load here: the user's, and this project's."""
    folders = {folder for folder, _ in host.skill_folders()} | {host.folder_for_new_skills(True)}
    here = [installed for installed in read_lock() if os.path.dirname(installed.folder) in folders]
    return [installed for installed in here if installed.project or not only_project]


def in_other_hosts(host: Host) -> list[Installed]:
    """What only another host would load here."""
    here = installed_here(host)
    return [other for other in read_lock() if other.project in ("", host.project) and other not in here]


def installed_named(name: str, host: Host, in_project: bool) -> Installed:
    """By its name or its package. The host's own comes first, and the user's before the project's."""

    def is_meant(installed: Installed) -> bool:
        return name.lower() in (installed.name, installed.skill.lower(), str(installed.package).lower())

    here = installed_here(host, in_project)
    if found := list(filter(is_meant, here)):
        return min(found, key=lambda installed: (installed.host != host.name, installed.project))
    if other := next(filter(is_meant, in_other_hosts(host)), None):
        raise UserError(f"{name} was installed for another host. Add --host {other.host}.")
    known = ", ".join(installed.name for installed in here) or "nothing"
    raise UserError(f"{name} is not in the lock, so sm leaves it alone. Here the lock has: {known}.")
