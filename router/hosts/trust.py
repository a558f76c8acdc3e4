"""Whether a project is trusted, by the host's own record or by $SM_HOME/trusted.json, and what follows from that.

An untrusted project's skills are ranked and named, since the host lists them itself. Their text is never shown.
"""

from router.catalog import Entry
from router.errors import UserError
from router.hosts.host import Host
from router.storage.documents import data_lock, read_document, write_document
from router.storage.json_values import texts
from router.system.paths import abspath, is_within, joinpath, realpath, relpath

FILE = "trusted.json"
FORMAT = 1


class Trust:
    """Reads nothing until a skill may be the project's."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._is_trusted: bool | None = None
        self._users_files: set[str] | None = None

    @property
    def is_trusted(self) -> bool:
        """Trust covers a folder's subfolders, but not a repository that was cloned into it.

        Raises UserError if the answer is in a damaged trusted.json.
        """
        if self._is_trusted is None:
            self._is_trusted = self._is_among(self._host.folders_trusted()) or self._is_among(folders_trusted())
        return self._is_trusted

    def may_show(self, entry: Entry) -> bool:
        """Whether any of a skill's text may be shown to a model or a person. A damaged record trusts nothing."""
        if not self._host.may_come_from_project(entry):
            return True
        try:
            if self.is_trusted:
                return True
        except UserError:
            self._is_trusted = False
        return entry.origin == "plugin" and self._is_the_users_anyway(entry)

    def _is_among(self, trusted: set[str]) -> bool:
        own = {realpath(folder) for folder in (*self._host.project_folders, self._host.root)}
        return not own.isdisjoint(trusted) or not own.isdisjoint(map(realpath, trusted))

    def _is_the_users_anyway(self, entry: Entry) -> bool:
        if self._users_files is None:
            self._users_files = _files_of(self._host.without_project())
        return entry.path in self._users_files


def folders_trusted() -> set[str]:
    """Those that `sm trust` has named."""
    return set(texts((read_document(FILE, FORMAT, {"folders": list}) or {}).get("folders")))


def set_trust(folder: str, trusted: bool) -> None:
    with data_lock():
        folders = folders_trusted() | {folder} if trusted else folders_trusted() - {folder}
        write_document(FILE, FORMAT, {"folders": sorted(folders)})


def trusted_part(host: Host) -> tuple[Host, list[str]]:
    """The host as far as it may be opened, and the files of the skills that are held back."""
    safe = host.without_project()
    if safe.key == host.key or Trust(host).is_trusted:
        return host, []
    open_to_all = _files_of(safe)
    everything = host.walk().entries.values()
    return safe, [entry.path for entry in everything if entry.path not in open_to_all]


def _files_of(host: Host) -> set[str]:
    return {entry.path for entry in host.walk().entries.values()}


def require_inside(project: str, path: str) -> None:
    """Raises UserError if the path, or a folder on its way, leads out of the project. None of them need exist."""
    project = abspath(project)
    real_project = realpath(project)
    step = project
    for name in relpath(joinpath(project, path), project).split("/"):
        step = joinpath(step, name)
        if not is_within(realpath(step), real_project):
            raise UserError(
                f"{step} leads out of the project, to {realpath(step)}. Nothing was changed. "
                "Replace the link with a file or folder of the project's own."
            )
