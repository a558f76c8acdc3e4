"""Turns routing on or off, in every host."""

from contextlib import suppress

from router.errors import UserError
from router.hosts import AGENTS, agent_named, block
from router.hosts.host import Agent
from router.setup.block_edits import write_block
from router.setup.edits import Plan, carry_out, write_edit
from router.setup.git import checkout_of
from router.setup.hook_file import is_set_up
from router.setup.hosts import setup_of
from router.setup.record import Record, read_record


def switch(host: Agent, on: bool) -> list[str]:
    """Returns the files that hold the flag, this host's first."""
    paths = _flag_files(host, on)

    def make_plan(record: Record) -> Plan:
        plan = Plan(record)
        for path in paths:
            if not block.has_block(path) or block.is_on_in(path) != on:
                plan.add(write_block(path, on))
        return plan

    edits = make_plan(Record()).edits
    if any(edit.original for edit in edits):
        carry_out(make_plan)
    else:  # Changing a flag must work even while $SM_HOME is damaged or read-only.
        for edit in edits:
            write_edit(edit)
    return paths


def _flag_files(host: Agent, on: bool) -> list[str]:
    here = [host, *(agent_named(name, host.project) for name in AGENTS if name != host.name)]
    paths = [] if block.blocks(host) else [block.user_file(host)]
    for agent in here:
        if on:
            paths += block.blocks(agent)
        elif path := _file_for_off(agent, must_have_one=agent is host):
            paths.append(path)
    for agent in _recorded_projects():
        if path := _personal_block(agent):
            paths.append(path)
    return list(dict.fromkeys(paths))


def _file_for_off(host: Agent, must_have_one: bool) -> str | None:
    if path := _personal_block(host):
        return path
    if must_have_one or is_set_up(setup_of(host)):
        return block.user_file(host)
    return None


def _personal_block(host: Agent) -> str | None:
    """The outermost that git does not track. Off in one is enough, and it is one person's choice."""
    for path in reversed(block.blocks(host)):
        if path == block.user_file(host) or not _may_be_tracked(path):
            return path
    return None


def _may_be_tracked(path: str) -> bool:
    try:
        checkout = checkout_of(path)
        return checkout is not None and checkout.tracks(path)
    except UserError:
        return True


def _recorded_projects() -> list[Agent]:
    with suppress(UserError):  # sm init reports a damaged record.
        return [agent_named(found.host, found.project) for found in read_record().installations if found.project]
    return []
