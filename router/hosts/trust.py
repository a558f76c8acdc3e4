"""Which projects' skills may be opened for a model: by the host's own record, or by $SM_HOME/trusted.json."""

import os

from router.hosts.host import Host
from router.storage.documents import data_lock, read_document, write_document
from router.storage.json_values import texts

FILE = "trusted.json"
FORMAT = 1


def folders_trusted() -> set[str]:
    return set(texts((read_document(FILE, FORMAT, {"folders": list}) or {}).get("folders")))


def set_trust(folder: str, trusted: bool) -> None:
    with data_lock():
        folders = folders_trusted() | {folder} if trusted else folders_trusted() - {folder}
        write_document(FILE, FORMAT, {"folders": sorted(folders)})


def is_trusted(host: Host) -> bool:
    """Trust covers a folder's subfolders, but not a repository that was cloned into it."""
    own = {os.path.realpath(folder) for folder in (*host.project_folders, host.root)}
    return not own.isdisjoint(map(os.path.realpath, host.folders_trusted() | folders_trusted()))


def trusted_part(host: Host) -> tuple[Host, list[str]]:
    """The host as far as it may be opened, and the files of the skills that are held back."""
    safe = host.without_project()
    if safe.key == host.key or is_trusted(host):
        return host, []
    open_to_all = {entry.path for entry in safe.walk(opens_files=False).entries.values()}
    everything = host.walk(opens_files=False).entries.values()
    return safe, [entry.path for entry in everything if entry.path not in open_to_all]
