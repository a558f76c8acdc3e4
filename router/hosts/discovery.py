"""What the hosts' walks share, and the whole walk of a host that only has folders of skills."""

import os

from router.catalog import Entry, is_plain_name
from router.catalog.walk import Owner, Walk
from router.hosts.host import Host
from router.hosts.trust import FILE, Trust
from router.storage import home
from router.system.paths import is_within, realpath


def discover(host: Host) -> Walk:
    walk = Walk(names_from_frontmatter=True)
    for folder, origin in host.skill_folders():
        walk.add_skills(folder, owner_of(host, folder, origin))
    keep_untrusted_names_plain(walk, host)
    return walk


def owner_of(host: Host, folder: str, origin: str) -> Owner:
    """For one of the host's own folders, such as PROJECT/.claude/skills."""
    if origin != "project":
        return Owner(origin)
    is_in_checkout = host.repository and is_within(folder, host.checkout)
    project = host.checkout if is_in_checkout else os.path.dirname(os.path.dirname(folder))
    return Owner(origin, realpath(project))


def keep_untrusted_names_plain(walk: Walk, host: Host, record_of_trust: str = "") -> None:
    """A name is shown where a description is not, so one that could be a sentence gives way to its folder's."""
    wordy = [
        entry for entry in walk.entries.values() if entry.origin == "project" and not is_plain_name(entry.name)
    ]
    if not wordy:
        return
    for path in filter(None, (home(FILE), record_of_trust)):
        walk.watch(path)
    trust = Trust(host)
    for entry in wordy:
        if not trust.may_show(entry):
            _name_after_folder(walk, entry)


def _name_after_folder(walk: Walk, entry: Entry) -> None:
    del walk.entries[entry.name]
    walk.enter_as(entry, os.path.basename(os.path.dirname(entry.path)))
