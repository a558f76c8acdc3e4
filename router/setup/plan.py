"""Works out the file changes that install or uninstall the router, before any of them is made."""

import os
import site
import sys
from dataclasses import dataclass

from router.errors import UserError
from router.hosts import AGENTS, agent_named
from router.hosts.agent import Agent
from router.hosts.own_files import OWN_NAMES, is_own_file
from router.setup import block
from router.setup.hook_file import registered_commands, registrations, with_hook
from router.setup.host_setup import HostSetup
from router.setup.hosts import setup_of
from router.storage.files import read_or_empty, write_atomically
from router.system.processes import HOOK_MARK, LAUNCH, LAUNCHER
from router.text import shell_line

DISCOVER = "discover"
# Folders that are made for one of the router's files, and go with it if nothing else is in them.
_MADE_FOLDERS = ("commands", "agents", *OWN_NAMES)


@dataclass
class Edit:
    path: str
    what: str
    content: bytes  # Empty to delete the file.

    def apply(self) -> None:
        if self.content or os.path.islink(self.path):
            write_atomically(self.path, self.content or (b"{}\n" if self.path.endswith(".json") else b""))
            return
        os.remove(folder := self.path)
        while os.path.basename(folder := os.path.dirname(folder)) in _MADE_FOLDERS:
            if os.path.islink(folder) or os.listdir(folder):
                break
            os.rmdir(folder)


def hook_command(host: str, discovers: bool) -> str:
    """A shell line, because only a shell can turn "script not found" (exit 2, which blocks) into a log line."""
    package_parent = os.path.dirname(os.path.dirname(LAUNCHER))
    installed = [*site.getsitepackages(), site.getusersitepackages()]
    folders = dict.fromkeys([package_parent, *(folder for folder in sys.path if folder in installed)])
    run = shell_line([*LAUNCH, os.pathsep.join(folders), HOOK_MARK, host, *[DISCOVER] * discovers])
    run = run.replace("$", "$''")  # Gemini CLI fills in $NAME even between single quotes.
    complaint = '"$(date +%F\\ %T) the hook could not start (exit $?): reinstall skill-matcher and run sm init"'
    # Nothing is left to roll the log over, so this line replaces it.
    # With :- in place of :=, Gemini CLI would paste the value in, for the shell to parse again.
    log = '"${SM_HOME:=$HOME/.skill-matcher}/hook.log"'
    return f"{{ {run} || echo {complaint} >{log}; }} 2>/dev/null || true"


def discovers(command: str) -> bool:
    return f" {DISCOVER} ||" in command


def plan_install(
    setup: HostSetup, in_project: bool, discovery: dict[str, tuple[str, str]], discover: bool | None
) -> list[Edit]:
    """`discovery` is the files that go with --discover. If `discover` is None, it stays as it was."""
    host, settings, files = setup.host, setup.hook_file(in_project), setup.own_files(in_project)
    for path in (setup.command_file(in_project), *setup.rivals(in_project)):
        if _is_foreign(path):
            raise UserError(
                f"{path} already defines {host.sigil}sm. Rename it and run sm init again; nothing was changed."
            )
    if discover is None:
        discover = any(map(discovers, registered_commands(settings, setup)))
    memory = _memory_file(setup, in_project)
    hook = setup.hook(hook_command(host.name, discover))
    wanted = files | (discovery if discover else {})
    return _changed(
        Edit(settings, "the hooks", with_hook(settings, setup, hook)),
        *(Edit(path, what, content.encode()) for path, (what, content) in wanted.items() if not _is_foreign(path)),
        *_removals({} if discover else discovery),
        Edit(memory, "the on/off block", block.with_block(memory, _starts_on(memory, host))),
    )


def plan_uninstall(setup: HostSetup, in_project: bool, discovery: dict[str, tuple[str, str]]) -> list[Edit]:
    settings, memory = setup.hook_file(in_project), _memory_file(setup, in_project)
    # People link one file of instructions to several hosts.
    still_used = {os.path.realpath(_memory_file(*other)) for other in other_installs(setup, in_project)}
    is_shared = os.path.realpath(memory) in still_used
    return _changed(
        Edit(settings, "the hooks", with_hook(settings, setup, None)),
        *_removals(setup.own_files(in_project) | discovery),
        *([] if is_shared else [Edit(memory, "the on/off block", block.without_block(memory))]),
    )


def other_installs(setup: HostSetup, in_project: bool) -> list[tuple[HostSetup, bool]]:
    """Every host that is set up for the user or (with True) for this folder, but for the one given."""
    found = []
    for other in (setup_of(agent_named(name, setup.host.project)) for name in AGENTS):
        files = dict(registrations(other)[0]).keys() - {setup.hook_file(in_project)}
        scopes = {other.hook_file(scope): scope for scope in (True, False)}
        found += [(other, scope) for path, scope in scopes.items() if path in files]
    return found


def _starts_on(memory: str, host: Agent) -> bool:
    """`sm off` holds for a host that is set up afterwards too."""
    if block.has_block(memory) or block.blocks(host):
        return block.is_on_in(memory)
    others = [path for name in AGENTS for path in block.blocks(agent_named(name, os.path.expanduser("~")))]
    return not others or any(map(block.is_on_in, others))


def _memory_file(setup: HostSetup, in_project: bool) -> str:
    return f"{setup.host.project if in_project else setup.host.config}/{setup.host.memory_file}"


def _is_foreign(path: str) -> bool:
    return os.path.lexists(path) and not is_own_file(path)


def _removals(files: dict[str, tuple[str, str]]) -> list[Edit]:
    return [Edit(path, what, b"") for path, (what, _) in files.items() if is_own_file(path)]


def _changed(*edits: Edit) -> list[Edit]:
    return [edit for edit in edits if edit.content != read_or_empty(edit.path)]
