"""`sm init`."""

import os
import shutil
from typing import TYPE_CHECKING

import click

from router.commands.common import current_library, current_rows, json_option, report
from router.doctor.host_settings import obstacles
from router.errors import UserError
from router.hosts import AGENTS, agent_named
from router.hosts.agent import Agent
from router.setup import block
from router.setup.hook_file import is_set_up
from router.setup.hosts import setup_of
from router.storage.files import check_writable, remove
from router.storage.home import home
from router.text import count

if TYPE_CHECKING:
    from router.setup.plan import Edit


# Everything that the router keeps in its home.
STORED = """
    cache/backgrounds cache/bundled cache/conversations cache/indexes cache/reported cache/reviewed cache/searches
    cache/shelves cache/slow-streak cache/slow-told cache/views hook.log hook.log.1 usage.tsv usage.tsv.1
    config.yaml history.json learnt lexicon taught.json trusted.json
    declined.json log.jsonl policy.yaml registry skills-lock.json
""".split()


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
    from router.hosts.own_files import FINDER
    from router.registry.find import protocol
    from router.setup.plan import other_installs, plan_install, plan_uninstall

    if purge and not uninstall:
        raise click.UsageError("--purge goes with --uninstall")
    host = agent_named(name)
    setup = setup_of(host)
    remaining = [
        f"It is still installed in {other.host.title}: "
        f"sm init --host {other.host.name}{' --project' * scope} --uninstall"
        for other, scope in (other_installs(setup, project) if uninstall else ())
    ]
    if purge and remaining:
        raise UserError(
            "\n".join(["--purge would delete data that is still in use. Nothing was changed.", *remaining])
        )
    finder = f"{setup.skills_folder(project)}/{FINDER}/SKILL.md"
    discovery = {finder: (f"the {FINDER} skill", protocol.long_form(host.options))}
    edits = (
        plan_uninstall(setup, project, discovery)
        if uninstall
        else plan_install(setup, project, discovery, discover)
    )
    check_writable([edit.path for edit in edits])
    for edit in [] if dry_run else edits:
        edit.apply()
    unchanged = "Not installed here: nothing to remove." if uninstall else "Already installed: nothing to change."
    lines = [_line(edit, uninstall or not edit.content, dry_run) for edit in edits] or [unchanged]
    facts: dict[str, object] = {"dry_run": dry_run, "changed": [edit.path for edit in edits]}
    if purge:
        facts["purged"] = home()
        lines.append(f"{'Would delete' if dry_run else 'Deleted'} the data in {home()}")
        if not dry_run:
            _purge()
    elif uninstall and edits and not dry_run:
        lines.append(f"Restart any open conversation. Your data is still in {home()}; --purge deletes it.")
    elif not uninstall:
        host = agent_named(name)  # The project may have gained its folder.
        lines += _prepare(host, bool(discover), dry_run, facts)
    report(as_json, facts, lines + (remaining if uninstall else _other_hosts(host)))


def _line(edit: "Edit", is_removal: bool, dry_run: bool) -> str:
    verbs = ("Would remove", "Removed") if is_removal else ("Would write", "Wrote")
    return f"{verbs[not dry_run]} {edit.what} {'from' if is_removal else 'to'} {edit.path}"


def _prepare(host: Agent, discover: bool, dry_run: bool, facts: dict[str, object]) -> list[str]:
    """Does now what the first message should not have to, and says how things stand."""
    from router.commands.sync import synced
    from router.doctor.new_skills import review_newcomers
    from router.index.changes import Changes
    from router.learning.history import History
    from router.learning.lessons import untaught, untaught_line
    from router.registry.find.row_index import copies

    library = None if dry_run else current_library(host)
    entries = library.entries() if library else list(Changes(host).walk.entries.values())
    facts |= {"skills": len(entries), "untaught": (waiting := len(untaught(entries)))}
    lines = [
        f"Found {count(len(entries), 'skill')}. {host.spelled(untaught_line(waiting)) if entries else ''}".strip()
    ]
    if library:
        review_newcomers(library, host.key)  # What is installed by now is not new.
        if (history := History()).needs_key:
            history.update()
    if library and discover:
        try:
            lines += [] if copies() else synced("", host)[1]
            current_rows("", library)
        except UserError as error:
            lines.append(f"Warning: {error}")
        lines.append("Discovery is on: the model may run sm find, which can send a short phrase to the registry.")
    setup = setup_of(host)
    if warnings := [f"Warning: {found.problem} ({found.path})" for found in obstacles(host)]:
        return lines + warnings
    if not block.is_on(host):
        return [*lines, "Routing is off; sm on resumes it."]
    return lines if dry_run else [*lines, setup.next_step]


def _other_hosts(host: Agent) -> list[str]:
    return [
        f"{other.title} is here too: sm init --host {other.name}"
        for other in (agent_named(name) for name in AGENTS if name != host.name)
        if not is_set_up(setup_of(other)) and (os.path.isdir(other.config) or shutil.which(other.name))
    ]


def _purge() -> None:
    """Deletes only what the router stores: $SM_HOME may have been pointed at a folder that holds more."""
    from router.index.build.builder import builder_lock

    with builder_lock(wait=True):
        for path in map(home, STORED):
            if os.path.isdir(path) and not os.path.islink(path):
                shutil.rmtree(path)
            else:
                remove(path)
    for folder in (home("cache"), home()):
        if os.path.isdir(folder) and not os.path.islink(folder) and not os.listdir(folder):
            os.rmdir(folder)
