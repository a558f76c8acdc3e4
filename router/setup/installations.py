"""Finds where the router is set up, and what each installation is made of."""

import os
from contextlib import suppress

from router.errors import UserError
from router.hosts import AGENTS, agent_named, block
from router.hosts.own_files import FINDER
from router.hosts.trust import folders_trusted, require_inside
from router.setup.hook_file import BadHookFileError, registered_commands, registrations
from router.setup.host_setup import HostSetup
from router.setup.hosts import setup_of
from router.setup.ignore_file import ignore_file_in
from router.setup.record import Installation, Record
from router.system.paths import joinpath, realpath


def other_installations(hook_file: str, here: str, record: Record) -> list[Installation]:
    """All that still have their hook, but for the one in this file."""
    candidates = [found for found in record.installations if _is_live(found)]
    # An earlier release kept no record, so its hooks are looked for wherever the user is known to work.
    for name in AGENTS:
        for folder in (here, *_known_folders(name, here)):
            candidates += _registered(setup_of(agent_named(name, folder)))
    by_file = {realpath(found.hook_file): found for found in candidates}
    by_file.pop(realpath(hook_file), None)
    return sorted(by_file.values(), key=lambda found: (found.host, found.project))


def finder_file(setup: HostSetup, in_project: bool) -> str:
    """The skill that goes with --discover."""
    return f"{setup.skills_folder(in_project)}/{FINDER}/SKILL.md"


def own_file_labels(setup: HostSetup, in_project: bool) -> dict[str, str]:
    """By path, what each file is that holds nothing but the router's."""
    labels = {path: what for path, (what, _) in setup.own_files(in_project).items()}
    return labels | {finder_file(setup, in_project): f"the {FINDER} skill"}


def flag_file(setup: HostSetup, in_project: bool) -> str:
    return block.own_file(setup.host, setup.host.project) if in_project else block.user_file(setup.host)


def project_memory_file(setup: HostSetup) -> str:
    """Where an earlier release put a project's block."""
    return f"{setup.host.project}/{setup.host.memory_file}"


def is_flag_of_any(path: str, installations: list[Installation]) -> bool:
    """People link one file of instructions to several hosts."""
    for installation in installations:
        setup = setup_of(agent_named(installation.host, installation.project))
        in_use = flag_file(setup, bool(installation.project))
        if installation.project and not block.has_block(in_use):
            in_use = project_memory_file(setup)
        if realpath(in_use) == realpath(path):
            return True
    return False


def require_no_link_out(setup: HostSetup) -> None:
    """A project is a stranger: nothing that it links to elsewhere is read or written."""
    host = setup.host
    paths = [setup.hook_file(True), flag_file(setup, True), project_memory_file(setup)]
    paths.append(ignore_file_in(setup.folder(True)).path)
    for path in (*paths, *own_file_labels(setup, True), *setup.rivals(True)):
        require_inside(block.top_of(host, host.project), path)
        if not block.stays_in_project(host, host.project, path):
            raise UserError(f"{path} leads into git's own files. Remove the link; nothing was changed.")


def adopt(path: str, setup: HostSetup, in_project: bool, record: Record) -> None:
    """Records one of our files that the record lacks. The folders that lead to it were made for it."""
    target = realpath(path)
    if target in record.files or os.path.islink(path):
        return
    record.files[target] = record.original_of(path)
    top = setup.host.project if in_project else setup.host.config
    folder = os.path.dirname(path)
    while folder.startswith(joinpath(top, "")) and not os.path.islink(folder):
        if realpath(folder) not in record.folders_made:
            record.folders_made.append(realpath(folder))
        folder = os.path.dirname(folder)


def _is_live(installation: Installation) -> bool:
    setup = setup_of(agent_named(installation.host, installation.project))
    if installation.project and not block.stays_in_project(
        setup.host, installation.project, installation.hook_file
    ):
        return False
    try:
        return bool(registered_commands(installation.hook_file, setup))
    except BadHookFileError:
        return True  # Its hook will run again once the file is mended.


def _known_folders(host: str, here: str) -> list[str]:
    folders = set()
    with suppress(UserError):  # A damaged list is doctor's to report.
        folders |= agent_named(host, here).folders_trusted()
        folders |= folders_trusted()
    return sorted(folder for folder in folders if os.path.isdir(f"{folder}/.{host}"))


def _registered(setup: HostSetup) -> list[Installation]:
    found = []
    for path in dict(registrations(setup)[0]):
        project = "" if path == setup.hook_file(False) else os.path.dirname(os.path.dirname(path))
        if path == setup_of(agent_named(setup.host.name, project)).hook_file(bool(project)):
            found.append(Installation(setup.host.name, project, path))
    return found
