"""`sm init`."""

import os
from typing import TYPE_CHECKING

import click

from router.commands.common import current_library, json_option, report
from router.home import STORED, home, remove
from router.hosts.claude import flag
from router.hosts.claude.places import Places
from router.text import count

if TYPE_CHECKING:
    from router.catalog.entry import Entry


@click.command()
@click.option("--project", is_flag=True, help="Only for this folder, in .claude/settings.local.json.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--uninstall", is_flag=True, help="Remove the hooks, the commands and the CLAUDE.md block.")
@click.option("--purge", is_flag=True, help="With --uninstall: delete the stored data too.")
@json_option
def init(project: bool, dry_run: bool, uninstall: bool, purge: bool, as_json: bool) -> None:
    """Register the hooks and /sm with Claude Code, and build the index.

    Example: sm init --dry-run
    """
    from router.hosts.claude.install import Target, hook_warnings, plan_install, plan_uninstall
    from router.index.changes import Changes
    from router.session.history import History
    from router.teaching.lessons import untaught, untaught_line

    if purge and not uninstall:
        raise click.UsageError("--purge goes with --uninstall")
    places = Places()
    target = Target.of(places, project)
    edits = plan_uninstall(target) if uninstall else plan_install(target, places)
    warnings = [] if uninstall else hook_warnings(places)
    for edit in [] if dry_run else edits:
        edit.apply()
    verbs = ("Would remove", "Removed") if uninstall else ("Would write", "Wrote")
    lines = [f"{verbs[not dry_run]} {edit.what} {'from' if uninstall else 'to'} {edit.path}" for edit in edits]
    lines = lines or [
        "Not installed here: nothing to remove." if uninstall else "Already installed: nothing to change."
    ]
    facts: dict[str, object] = {"dry_run": dry_run, "changed": [edit.path for edit in edits]}
    if purge:
        facts["purged"] = home()
        lines.append(f"{'Would delete' if dry_run else 'Deleted'} the data in {home()}")
        if not dry_run:
            _purge()
    elif not uninstall:
        places = Places()  # The project may have gained its folder.
        entries = Changes(places).scan.entries.values() if dry_run else _index(places)
        facts |= {"skills": len(entries), "untaught": (waiting := len(untaught(list(entries))))}
        lines.append(f"Found {count(len(entries), 'skill')}. {untaught_line(waiting) if entries else ''}".strip())
        if not dry_run and (history := History()).needs_key:
            history.update()  # Makes this install's key, so that the first message need not.
        if warnings:
            lines += warnings
        elif not flag.is_on(places):
            lines.append("Routing is off; sm on resumes it.")
        elif not dry_run:
            lines.append("Start Claude Code and type a task; /sm shows the controls.")
    report(as_json, facts, lines)


def _index(places: Places) -> "list[Entry]":
    from router.health.newcomers import review_newcomers

    library = current_library(places)
    review_newcomers(library, places.key)  # What is installed by now is not new.
    return library.entries()


def _purge() -> None:
    """Deletes only what the router stores: $SM_HOME may have been pointed at a folder that holds more."""
    import shutil

    from router.index.builder import builder_lock

    with builder_lock(wait=True):
        for path in map(home, STORED):
            if os.path.isdir(path) and not os.path.islink(path):
                shutil.rmtree(path)
            else:
                remove(path)
    for folder in (home("cache"), home()):
        if os.path.isdir(folder) and not os.path.islink(folder) and not os.listdir(folder):
            os.rmdir(folder)
