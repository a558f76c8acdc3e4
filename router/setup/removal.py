"""Works out the file changes that undo `sm init`, before any of them is made."""

from contextlib import suppress

from router.errors import UserError
from router.hosts import AGENTS, agent_named, block
from router.hosts.own_files import is_own_file
from router.setup.block_edits import remove_block
from router.setup.edits import Edit, Plan
from router.setup.git import checkout_of
from router.setup.hook_edits import remove_hook
from router.setup.host_setup import HostSetup
from router.setup.ignore_file import ignore_file_in
from router.setup.installations import (
    adopt,
    flag_file,
    is_flag_of_any,
    other_installations,
    own_file_labels,
    project_memory_file,
    require_no_link_out,
)
from router.setup.record import Record
from router.system.paths import realpath


def plan_uninstall(setup: HostSetup, in_project: bool, record: Record) -> Plan:
    if in_project:
        require_no_link_out(setup)
    hook_file = setup.hook_file(in_project)
    installation = record.installation_in(hook_file)
    inherited = installation.inherited if installation else []
    others = other_installations(hook_file, setup.host.project, record)
    record.drop_installation(hook_file)

    plan = Plan(record)
    plan.add(remove_hook(hook_file, setup, record))
    for path, what in own_file_labels(setup, in_project).items():
        if is_own_file(path) and path not in inherited:
            adopt(path, setup, in_project, record)
            plan.add(Edit(path, what, None, is_removal=True))
    for path in _flag_files(setup, in_project):
        if block.has_block(path) and path not in inherited and not is_flag_of_any(path, others):
            if in_project:
                adopt(path, setup, in_project, record)
            plan.add(remove_block(path, record))
    if in_project:
        _stop_excluding(setup, plan)
    if not others:
        _remove_stray_blocks(plan)
    return plan


def _flag_files(setup: HostSetup, in_project: bool) -> list[str]:
    if in_project:
        return [flag_file(setup, True), project_memory_file(setup)]
    return [flag_file(setup, False)]


def _stop_excluding(setup: HostSetup, plan: Plan) -> None:
    plan.add(ignore_file_in(setup.folder(True)).remove(plan.record))
    try:
        if checkout := checkout_of(setup.folder(True)):
            plan.add(checkout.exclude_file(setup.host.name, setup.host.project).remove(plan.record))
    except UserError:  # Trouble with git must not keep the hook in place.
        plan.remarks.append("Could not edit .git/info/exclude. Delete any skill-matcher lines in it by hand.")


def _remove_stray_blocks(plan: Plan) -> None:
    """`sm off` writes a block even for a host that is not set up. It goes with the last installation."""
    for name in AGENTS:
        path = block.user_file(agent_named(name))
        if realpath(path) in plan.record.files:
            with suppress(UserError):  # That host's own --uninstall says what is wrong with the file.
                plan.add(remove_block(path, plan.record))
