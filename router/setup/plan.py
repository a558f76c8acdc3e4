"""Works out the file changes that set the router up, before any of them is made."""

import os
import re

from router.errors import UserError
from router.hosts import AGENTS, agent_named, block
from router.hosts.host import Agent
from router.hosts.own_files import is_own_file
from router.setup.block_edits import remove_block, write_block
from router.setup.edits import Edit, Plan
from router.setup.git import Checkout, checkout_of
from router.setup.hook_edits import write_hook
from router.setup.hook_file import registered_commands
from router.setup.host_setup import HostSetup
from router.setup.ignore_file import ignore_file_in
from router.setup.installations import (
    adopt,
    finder_file,
    flag_file,
    is_flag_of_any,
    other_installations,
    own_file_labels,
    project_memory_file,
    require_no_link_out,
)
from router.setup.record import Installation, Original, Record
from router.system.hook_entry import HOOK_MARK, hook_line
from router.system.paths import realpath

DISCOVER = "discover"


def hook_command(host: str, discovers: bool) -> str:
    return hook_line([host, DISCOVER] if discovers else [host])


def discovers(command: str) -> bool:
    return bool(re.search(rf" {HOOK_MARK} \w+ {DISCOVER}\b", command))


def plan_install(setup: HostSetup, in_project: bool, discover: bool | None, finder: str, record: Record) -> Plan:
    """`finder` is the skill that goes with --discover. If `discover` is None, it stays as it was."""
    hook_file = setup.hook_file(in_project)
    checkout = _usable_project(setup) if in_project else None
    _require_no_rival(setup, in_project)
    registered = registered_commands(hook_file, setup)
    if discover is None:
        discover = any(map(discovers, registered))
    installation = _enter(setup, in_project, checkout, record, is_new=not registered)

    edits = _own_file_edits(setup, in_project, finder if discover else None)
    for edit in edits:
        if edit.path not in installation.inherited and is_own_file(edit.path):
            adopt(edit.path, setup, in_project, record)
    plan = Plan(record)
    edits += _block_edits(setup, installation, checkout, plan)
    # Last, so that a run which stops halfway leaves no hook without its commands.
    hook = write_hook(hook_file, setup, setup.hook(hook_command(setup.host.name, discover)))
    if in_project:
        plan.add(_kept_out_of_git(setup, checkout, hook, discover))
    for edit in (*edits, hook):
        is_teams = checkout and not edit.is_removal and checkout.tracks(edit.path)
        if not is_teams and edit.path not in installation.inherited:
            plan.add(edit)
    return plan


def _usable_project(setup: HostSetup) -> Checkout | None:
    if realpath(setup.folder(True)) == realpath(setup.folder(False)):
        raise UserError(
            f"{setup.folder(True)} leads to your own settings, outside any project. "
            "Run sm init without --project; nothing was changed."
        )
    require_no_link_out(setup)
    return checkout_of(setup.folder(True))


def _require_no_rival(setup: HostSetup, in_project: bool) -> None:
    for path in (setup.command_file(in_project), *setup.rivals(in_project)):
        if _is_foreign(path):
            raise UserError(
                f"{path} already defines {setup.host.sigil}sm. "
                "Rename it and run sm init again; nothing was changed."
            )


def _enter(
    setup: HostSetup, in_project: bool, checkout: Checkout | None, record: Record, is_new: bool
) -> Installation:
    """The installation's entry in the record, which is added if need be."""
    hook_file = setup.hook_file(in_project)
    if known := record.installation_in(hook_file):
        return known
    installation = Installation(setup.host.name, setup.scope(in_project), hook_file)
    if in_project and is_new and block.has_block(project_memory_file(setup)):
        installation.inherited.append(project_memory_file(setup))
    if checkout and is_new:
        installation.inherited += filter(checkout.tracks, [*own_file_labels(setup, True), flag_file(setup, True)])
    record.installations.append(installation)
    return installation


def _own_file_edits(setup: HostSetup, in_project: bool, finder: str | None) -> list[Edit]:
    """A file of the user's that has one of these names stays."""
    texts: dict[str, str | None] = {path: text for path, (_, text) in setup.own_files(in_project).items()}
    texts[finder_file(setup, in_project)] = finder
    edits = []
    for path, what in own_file_labels(setup, in_project).items():
        text = texts[path]
        if _is_foreign(path):
            continue
        if text is None:
            edits.append(Edit(path, what, None, is_removal=True))
        else:
            original = None if os.path.exists(path) else Original(existed=False)
            edits.append(Edit(path, what, text.encode(), original=original))
    return edits


def _block_edits(setup: HostSetup, installation: Installation, checkout: Checkout | None, plan: Plan) -> list[Edit]:
    """A block that an earlier release left in the project's memory file moves out of it, unless it is shared."""
    path = flag_file(setup, bool(installation.project))
    is_on = _starts_on(path, setup.host)
    memory = project_memory_file(setup)
    if not installation.project or not block.has_block(memory) or memory in installation.inherited:
        return [write_block(path, is_on)]
    if checkout and block.marks(checkout.staged_content(memory), block.START):
        plan.remarks.append(f"The block in {memory} is committed, so it stays. The router no longer needs it.")
        return [write_block(path, is_on)]
    if is_flag_of_any(memory, other_installations(installation.hook_file, installation.project, plan.record)):
        return [write_block(path, is_on)]
    return [write_block(path, is_on and block.is_on_in(memory)), remove_block(memory, plan.record)]


def _kept_out_of_git(setup: HostSetup, checkout: Checkout | None, hook: Edit, discover: bool) -> Edit:
    """The hook and the finder name this machine's paths, which must never be committed."""
    own = list(setup.own_files(True))
    if discover:
        own.append(finder_file(setup, True))
    paths = [hook.path, flag_file(setup, True), *(path for path in own if not _is_foreign(path))]
    if not checkout:
        return ignore_file_in(setup.folder(True)).add(paths)
    if hook.changes_anything() and checkout.tracks(hook.path):
        raise UserError(
            f"{hook.path} is tracked by git, and the hook would put this machine's paths in it. "
            f"Run sm init --host {setup.host.name} without --project, or stop tracking the file; "
            "nothing was changed."
        )
    checkout.require_ignorable(hook.path)
    if discover:
        checkout.require_ignorable(finder_file(setup, True))
    return checkout.exclude_file(setup.host.name, setup.host.project).add(paths)


def _starts_on(path: str, host: Agent) -> bool:
    """`sm off` holds for a host that is set up afterwards too."""
    if block.has_block(path) or block.blocks(host):
        return block.is_on_in(path)
    others = [block.user_file(agent_named(name)) for name in AGENTS]
    states = [block.is_on_in(other) for other in others if block.has_block(other)]
    return not states or any(states)


def _is_foreign(path: str) -> bool:
    return os.path.lexists(path) and not is_own_file(path)
