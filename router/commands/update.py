"""`sm update`."""

import sys
from dataclasses import replace

import click

from router.commands.common import current_library, host_option, json_option, report, skill_names, warn
from router.commands.common_rows import current_rows
from router.commands.consent import (
    Flags,
    Outcome,
    Question,
    ask,
    description_of,
    expect_option,
    facts_of,
    force_option,
    host_at,
    options_for,
    project_folder_option,
    surprise_in,
)
from router.errors import UserError
from router.hosts.host import Host
from router.registry import journal
from router.registry.find.row_index import RowIndex
from router.registry.install import held, project_lock
from router.registry.install.changes import changes
from router.registry.install.contents import is_vacant
from router.registry.install.inventory import in_other_hosts, installed_here, installed_named, read_inventory
from router.registry.install.lock import TO_DROP_EDITS, Installed
from router.registry.install.placing import place
from router.registry.install.recovery import recover_interrupted
from router.registry.install.review import Review, review
from router.registry.package import Package, parse_name
from router.registry.policy import Policy, read_policy
from router.registry.wording import shown_path, some_of
from router.system.sm_command import sm_command


@click.command()
@click.argument("name", required=False, shell_complete=skill_names)
@click.option("--project", is_flag=True, help="The one in this project, not the user's.")
@project_folder_option
@click.option("--diff", "only_shows", is_flag=True, help="Show the whole of what would change, and change nothing.")
@force_option
@expect_option
@host_option
@json_option
def update(
    name: str | None,
    project: bool,
    project_folder: str | None,
    only_shows: bool,
    force: bool,
    expect: str | None,
    host: Host,
    as_json: bool,
) -> None:
    """Fetch installed skills again, scan them, show what changed, and update on your yes. Your edits are kept.

    NAME may be the package's address, with the login that it needs.

    Example: sm update pdf
    """
    if expect and not name:
        raise click.UsageError("--expect goes with a NAME")
    recover_interrupted()
    host = host_at(host, project_folder)
    in_project = project or bool(project_folder)
    policy = read_policy()
    row_index = current_rows("", current_library(host))
    inventory = read_inventory(host)
    for warning in inventory.warnings:
        warn(warning)
    chosen = (
        [installed_named(name, inventory, host, in_project)]
        if name
        else installed_here(inventory, host, in_project)
    )
    flags = Flags(force, expect, as_json)
    outcomes = []
    for old in chosen:
        try:
            outcome = _update(old, _package_of(old, name), policy, row_index, flags, only_shows)
        except (UserError, OSError) as error:
            outcome = Outcome("failed", {"name": old.name, "detail": str(error)}, [f"{old.name}: {error}"])
        outcomes.append(outcome)
        if not as_json:
            report(False, {}, outcome.lines)
    current_library(host)
    if as_json or not chosen:
        skills = [outcome.as_json for outcome in outcomes]
        report(as_json, {"skills": skills}, [f"sm install has installed nothing for {host.title}."])
    if not name:
        for other in sorted({installed.host for installed in in_other_hosts(inventory, host)}):
            warn(f"the lock also has skills for another host: sm update --host {other}")
    sys.exit(any(outcome.is_failure for outcome in outcomes))


def _package_of(old: Installed, name: str | None) -> Package:
    """The lock holds no login, so one may come with the name."""
    package = old.package
    if name and "/" in name and (given := parse_name(name)).source == package.source:
        package.address = given.address
    return package


def _update(
    old: Installed, package: Package, policy: Policy, row_index: RowIndex, flags: Flags, only_shows: bool
) -> Outcome:
    old.require_inside_project()
    took_login = held.has_login(package)
    found = review(package, policy, [row_index], old.host, flags.expected, locked=old)
    if found.bundle.hash == old.hash:
        return _current(old, found)
    if not found.is_version_of(old):
        raise UserError(f"its source now names it {found.bundle.name}. Remove it, and install that.")
    changed = _changes(old, found, whole=only_shows)
    facts = {**facts_of(found), "changes": changed}
    lines = description_of(found) + changed
    if only_shows:
        if surprise := surprise_in(found, flags):
            lines.append(f"Note: {surprise}.")
        return Outcome("available", facts, lines)
    answer = ask(Question("update", old.name, options_for(old), lines, took_login), found, policy, flags)
    if not answer.is_yes:
        return Outcome("needs_confirmation", {**facts, "command": answer.command}, answer.lines)
    new = replace(found.record(old.host, old.project, old.matched, old.name), shared_in=old.shared_in)
    kept = place(found.bundle, new, old)
    held.release(found.bundle)
    journal.record(policy, "update", str(found.package))
    notes = [
        f"Your {shown_path(path)} is kept; the new one is {shown_path(beside)}." for path, beside in kept.items()
    ]
    if new.shared_in:
        notes.append(f"Commit {project_lock.file_of(new)} to share the new version.")
    return Outcome("updated", {**facts, "kept": kept}, [*answer.lines, f"Updated {old.name}.", *notes])


def _current(old: Installed, found: Review) -> Outcome:
    if is_vacant(old.folder):
        raise UserError(f"{old.folder} is missing; sm install --locked restores it.")
    edited = old.changed()
    line = f"{old.name} is up to date."
    if edited:
        line = f"{old.name} has no update, but {some_of(edited)} changed here. {TO_DROP_EDITS}"
    return Outcome("current", {**facts_of(found), "edited": edited}, [line])


def _changes(old: Installed, found: Review, whole: bool) -> list[str]:
    shown = changes(old, found.bundle, whole)
    if not shown.is_cut:
        return shown.lines
    command = sm_command("update", old.name, "--diff", "--expect", found.bundle.hash, *options_for(old))
    return [*shown.lines, f"The diff is cut short. Before the update, this shows all of it: {command}"]
