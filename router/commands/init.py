"""`sm init`."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import click

from router.commands.common import current_scorer, json_option, report
from router.commands.common_rows import current_rows
from router.commands.sync import synced
from router.doctor.host_settings import obstacles
from router.doctor.new_skills import review_newcomers
from router.errors import UserError
from router.hosts import AGENTS, agent_named, block
from router.hosts.host import Agent
from router.index.build.builder import builder_lock
from router.index.survey import survey
from router.learning.history import read_history
from router.learning.lessons import untaught, untaught_line
from router.registry import journal
from router.registry.find import protocol
from router.registry.find.row_index import copies
from router.registry.policy import Policy, read_policy
from router.scoring.scorer import Scorer
from router.setup.edits import Edit, Plan, carry_out
from router.setup.hook_file import is_set_up
from router.setup.hosts import setup_of
from router.setup.installations import other_installations
from router.setup.plan import plan_install
from router.setup.plugin import installed_plugins, is_running_from_plugin
from router.setup.record import Installation, Record, read_record
from router.setup.removal import plan_uninstall
from router.storage import contents, home
from router.system.shell import command_line
from router.text import count

_MOST_NAMED = 8


@dataclass
class _Outcome:
    facts: dict[str, object]
    lines: list[str]


@click.command()
@click.option("--host", "name", type=click.Choice(AGENTS), default="claude", help="The agent to set up [claude].")
@click.option("--project", is_flag=True, help="Only for this folder.")
@click.option(
    "--discover/--no-discover", default=None, help="Offer skills from the registry when none installed fits."
)
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--uninstall", is_flag=True, help="Remove the hooks, the commands and the on/off block.")
@click.option("--purge", is_flag=True, help="With --uninstall: delete the stored data too.")
@json_option
def init(
    name: str, project: bool, discover: bool | None, dry_run: bool, uninstall: bool, purge: bool, as_json: bool
) -> None:
    """Register the hooks and /sm with an agent, and build the index. Safe to repeat.

    Example: sm init --host codex --dry-run
    """
    if purge and not uninstall:
        raise click.UsageError("--purge goes with --uninstall")
    host = agent_named(name)
    outcome = _uninstall(host, project, purge, dry_run) if uninstall else _install(host, project, discover, dry_run)
    report(as_json, outcome.facts, outcome.lines)


def _install(host: Agent, in_project: bool, discover: bool | None, dry_run: bool) -> _Outcome:
    if is_running_from_plugin():
        raise UserError(
            "This sm belongs to the Claude Code plugin, which needs no sm init and moves with each update. "
            "For another host, install skill-matcher with uv or pip, and run that sm."
        )
    make_plan = partial(plan_install, setup_of(host), in_project, discover, protocol.long_form(host.options))
    outcome = _change_files(make_plan, dry_run, "Already installed: nothing to change.")
    host = agent_named(host.name)  # The project may have gained its folder.
    if dry_run:
        entries = survey(host).entries
        preparation = []
    else:
        scorer = current_scorer(host)
        entries = scorer.library.entries()
        preparation = _prepare(host, scorer, bool(discover))
    waiting = len(untaught(entries))
    outcome.facts |= {"skills": len(entries), "untaught": waiting}
    found = f"Found {count(len(entries), 'skill')}."
    if entries:
        found = f"{found} {host.spelled(untaught_line(waiting))}".strip()
    outcome.lines += [found, *preparation, *_next_steps(host, dry_run), *_other_hosts(host)]
    return outcome


def _uninstall(host: Agent, in_project: bool, purge: bool, dry_run: bool) -> _Outcome:
    setup = setup_of(host)
    others = other_installations(setup.hook_file(in_project), host.project, read_record())
    remaining = [_still_installed(other, host) for other in others]
    for plugin in installed_plugins(agent_named("claude", host.project)):
        remaining.append(f"The plugin is still installed: claude plugin uninstall {plugin.identifier}")
    if purge and remaining:
        refusal = "--purge would delete data that is still in use. Nothing was changed."
        raise UserError("\n".join([refusal, *remaining]))
    policy = read_policy() if purge else None  # Now, so that a bad file stops everything.
    outcome = _change_files(
        partial(plan_uninstall, setup, in_project), dry_run, "Not installed here: nothing to remove."
    )
    if purge:
        outcome.facts["purged"] = home()
    if policy and not dry_run:
        outcome.lines += _purge(policy)
    elif purge:
        outcome.lines.append(f"Would delete the data in {home()}")
    elif outcome.facts["changed"] and not dry_run:
        outcome.lines.append(f"Restart any open conversation. Your data is still in {home()}; --purge deletes it.")
    outcome.lines += remaining
    return outcome


def _change_files(make_plan: Callable[[Record], Plan], dry_run: bool, if_unchanged: str) -> _Outcome:
    plan = make_plan(read_record()) if dry_run else carry_out(make_plan)
    lines = [_described(edit, dry_run) for edit in plan.edits] or [if_unchanged]
    return _Outcome({"dry_run": dry_run, "changed": [edit.path for edit in plan.edits]}, lines + plan.remarks)


def _described(edit: Edit, dry_run: bool) -> str:
    if edit.is_removal:
        return f"{'Would remove' if dry_run else 'Removed'} {edit.what} from {edit.path}"
    return f"{'Would write' if dry_run else 'Wrote'} {edit.what} to {edit.path}"


def _prepare(host: Agent, scorer: Scorer, discover: bool) -> list[str]:
    """Does now what the first message should not have to."""
    review_newcomers(scorer, host)  # What is installed by now is not new.
    history = read_history()
    if history.needs_key:
        history.update()
    if not discover:
        return []
    lines = []
    try:
        if not copies():
            lines += synced("", host)[1]
        current_rows("", scorer.library)
    except UserError as error:
        lines.append(f"Warning: {error}")
    return [*lines, "Discovery is on: the model may run sm find, which can send a short phrase to the registry."]


def _next_steps(host: Agent, dry_run: bool) -> list[str]:
    if warnings := [f"Warning: {found.problem} ({found.path})" for found in obstacles(host)]:
        return warnings
    if not block.is_on(host):
        return ["Routing is off; sm on resumes it."]
    return [] if dry_run else [setup_of(host).next_step]


def _other_hosts(host: Agent) -> list[str]:
    lines = []
    for other in map(agent_named, AGENTS):
        is_here = os.path.isdir(other.config) or shutil.which(other.name)
        if other.name != host.name and is_here and not is_set_up(setup_of(other)):
            lines.append(f"{other.title} is here too: sm init --host {other.name}")
    return lines


def _still_installed(installation: Installation, host: Agent) -> str:
    other = agent_named(installation.host, installation.project)
    scope = " --project" if installation.project else ""
    command = f"sm init --host {other.name}{scope} --uninstall"
    if installation.project not in ("", host.project):
        command = f"{command_line(['cd', installation.project])} && {command}"
    if installation.hook_file != setup_of(other).hook_file(bool(installation.project)):
        command += f", with {other.title}'s folder set to {os.path.dirname(installation.hook_file)}"
    return f"It is still installed in {other.title}: {command}"


def _purge(policy: Policy) -> list[str]:
    users_folders = read_record().folders_found
    journal.erase(policy)
    if os.path.isdir(home("cache")):
        with builder_lock(wait=True):  # Or a builder would go on writing afterwards.
            contents.delete_stored_files()
    else:
        contents.delete_stored_files()
    contents.delete_empty_folders(kept=users_folders)
    lines = [f"Deleted the data in {home()}"]
    kept = sorted(os.listdir(home())) if os.path.isdir(home()) else []
    if kept:
        more = ", ..." if len(kept) > _MOST_NAMED else ""
        lines.append(f"Kept what the router did not write: {', '.join(kept[:_MOST_NAMED])}{more}")
    return lines
