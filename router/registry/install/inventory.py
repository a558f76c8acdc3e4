"""What is installed, going by the user's lock and by the lock of a trusted project together.

The user's lock records whatever sm has put on this machine, in a project too. So what users installed themselves
needs no trust, and after a pull the old version's files are not taken for edits.
"""

import os
from dataclasses import dataclass, field, replace

from router.errors import UserError
from router.hosts import host_named
from router.hosts.host import Host
from router.hosts.trust import Trust
from router.registry.install.contents import is_vacant
from router.registry.install.lock import Installed, read_lock
from router.registry.install.project_lock import file_of, has_lock, read_project_lock
from router.registry.package import parse_package
from router.registry.wording import some_of


@dataclass
class Inventory:
    skills: list[Installed] = field(default_factory=list)  # One for each folder: the version that is in it.
    # By folder, the project's entry where this user has not installed that version there.
    wanted: dict[str, Installed] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)  # By file of the project's lock.
    untrusted: list[str] = field(default_factory=list)  # The projects whose locks were not read.

    @property
    def warnings(self) -> list[str]:
        unread = [
            f"the lock of {root} is not used until that folder is trusted. See sm trust." for root in self.untrusted
        ]
        return [*self.problems.values(), *unread]


def read_inventory(host: Host) -> Inventory:
    inventory = Inventory()
    shared: dict[tuple[str, str], Installed] = {}
    for root in filter(has_lock, dict.fromkeys([host.checkout, *host.project_folders])):
        if not Trust(host_named(host.name, root)).is_trusted:
            inventory.untrusted.append(root)
            continue
        lock = read_project_lock(root)
        shared |= {entry.location: entry for entry in lock.skills}
        inventory.problems |= lock.problems
    for own in read_lock():
        if own.project and own.location in shared:
            _add_both(inventory, own, shared.pop(own.location))
        elif not own.shared_in or os.path.lexists(file_of(own)):
            inventory.skills.append(own)
        elif not is_vacant(own.folder):  # A pull or another branch has taken it out of the project's lock.
            inventory.skills.append(replace(own, shared_in=""))
    for entry in shared.values():
        inventory.skills.append(entry)
        inventory.wanted[entry.folder] = entry
    return inventory


def _add_both(inventory: Inventory, own: Installed, entry: Installed) -> None:
    if own.hash == entry.hash and own.files == entry.files and own.installed_at:
        inventory.skills.append(replace(entry, matched=own.matched, installed_at=own.installed_at))
        return
    # If the skill's files are committed too, then git has already brought them to the entry's version.
    is_behind = not is_vacant(own.folder) and len(own.changed()) <= len(entry.changed())
    on_disk = replace(own, shared_in=entry.shared_in) if is_behind else entry
    inventory.skills.append(on_disk)
    inventory.wanted[on_disk.folder] = entry


def installed_here(inventory: Inventory, host: Host, only_project: bool = False) -> list[Installed]:
    """What this host would load here, and what it has anywhere else in this checkout."""
    folders = {folder for folder, _ in host.skill_folders()}
    here = []
    for installed in inventory.skills:
        is_loaded = os.path.dirname(installed.folder) in folders
        is_here = is_loaded or (installed.host == host.name and installed.checkout == host.checkout)
        if is_here and (installed.project or not only_project):
            here.append(installed)
    return here


def in_other_hosts(inventory: Inventory, host: Host) -> list[Installed]:
    """What only another host would load here."""
    here = {installed.folder for installed in installed_here(inventory, host)}
    others = [installed for installed in inventory.skills if installed.folder not in here]
    return [other for other in others if other.checkout in ("", host.checkout)]


def installed_named(name: str, inventory: Inventory, host: Host, in_project: bool) -> Installed:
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

    here = installed_here(inventory, host, in_project)
    if found := list(filter(is_meant, here)):
        return min(found, key=distance)
    if other := next(filter(is_meant, in_other_hosts(inventory, host)), None):
        raise UserError(f"{name} was installed for another host. Add --host {other.host}.")
    known = some_of([installed.name for installed in here]) or "nothing"
    raise UserError(f"{name} is not in the lock, so sm leaves it alone. Here the lock has: {known}.")
