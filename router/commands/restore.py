"""`sm install --locked`."""

import hashlib
import os
import sys
import time
from dataclasses import dataclass, replace

import click

from router.commands.common import current_library, report, warn
from router.commands.consent import Flags, can_ask, description_of, facts_of
from router.errors import UserError
from router.hosts.host import Host
from router.registry import journal
from router.registry.find.row_index import RowIndex
from router.registry.install.contents import is_vacant
from router.registry.install.inventory import Inventory, read_inventory
from router.registry.install.lock import TO_DROP_EDITS, Installed
from router.registry.install.placing import place
from router.registry.install.project_lock import is_still_locked
from router.registry.install.review import Review, review
from router.registry.policy import Policy, read_policy
from router.registry.wording import shown_path, some_of
from router.system.paths import relpath
from router.system.sm_command import sm_command
from router.text import count, printable, timestamp

WAITING = "needs_confirmation"
_GOOD = ("present", "restored", "skipped")


@dataclass
class _Restoration:
    entry: Installed  # What is to be there.
    status: str
    detail: str = ""
    found: Review | None = None
    old: Installed | None = None  # The other version that is there now.


def restore(host: Host, only_project: bool, row_indexes: list[RowIndex], options: list[str], flags: Flags) -> None:
    """`options` are those that a command for the yes must repeat."""
    policy = read_policy()
    inventory = read_inventory(host)
    for warning in inventory.warnings:
        warn(warning)
    results = []
    for installed in _chosen(inventory, host, only_project):
        result = _prepare(installed, inventory.wanted.get(installed.folder), policy, row_indexes)
        if result.status == WAITING and installed.folder not in inventory.wanted:
            result = _place(result, policy)  # The user's lock holds the yes that these bytes once got.
        results.append(result)
    answer = _ask([result for result in results if result.status == WAITING], host, options, policy, flags)
    if answer.is_yes:
        results = [_place(result, policy) if result.status == WAITING else result for result in results]
    current_library(host.seen_again())
    lines = [*answer.lines, *map(_line, results), *answer.ending]
    if not lines:
        lines = [
            "Nothing was restored."
            if inventory.warnings
            else "The lock is empty: sm install has installed nothing."
        ]
    facts: dict[str, object] = {"skills": list(map(_facts, results))}
    if answer.command:
        facts["command"] = answer.command
    if inventory.warnings:
        facts["problems"] = inventory.warnings
    report(flags.as_json, facts, lines)
    sys.exit(bool(inventory.warnings) or any(result.status not in _GOOD for result in results))


def _chosen(inventory: Inventory, host: Host, only_project: bool) -> list[Installed]:
    """Where a project's lock was not read, and has moved on, the user's old record must not undo that."""
    chosen = []
    for installed in inventory.skills:
        if only_project and installed.checkout != host.checkout:
            continue
        if (
            not installed.shared_in
            or installed.folder in inventory.wanted
            or (installed.installed_at and is_still_locked(installed))
        ):
            chosen.append(installed)
    return chosen


def _prepare(
    installed: Installed, wanted: Installed | None, policy: Policy, row_indexes: list[RowIndex]
) -> _Restoration:
    """Fetches and scans what is missing, and changes nothing."""
    entry = wanted or installed
    if entry.project and not os.path.isdir(entry.project):
        return _Restoration(entry, "skipped", "its project is not on this machine")
    try:
        entry.require_inside_project()
        old = None if is_vacant(installed.folder) else installed
        if old and (changed := old.changed()):
            return _Restoration(entry, "differs", f"{some_of(changed)} changed, and is kept. {TO_DROP_EDITS}")
        if old and old.hash == entry.hash:
            return _Restoration(entry, "present")
        return _Restoration(entry, WAITING, found=_fetch(entry, policy, row_indexes), old=old)
    except (UserError, OSError) as error:
        return _Restoration(entry, "failed", str(error))


def _fetch(entry: Installed, policy: Policy, row_indexes: list[RowIndex]) -> Review:
    found = review(entry.package, policy, row_indexes, entry.host, locked=entry, commit=entry.commit)
    if found.bundle.hash != entry.hash or found.bundle.hashes != entry.files or not found.is_version_of(entry):
        raise UserError(f"{entry.source} no longer has the locked content; sm update asks about the new")
    return found


def _place(waiting: _Restoration, policy: Policy) -> _Restoration:
    assert waiting.found
    entry = replace(waiting.entry, installed_at=waiting.entry.installed_at or timestamp(time.time()))
    try:
        kept = place(waiting.found.bundle, entry, waiting.old)
    except (UserError, OSError) as error:
        return _Restoration(entry, "failed", str(error))
    journal.record(policy, "install", str(waiting.found.package), entry.matched, "locked")
    if kept:
        return _Restoration(entry, "differs", f"your own {some_of(list(kept))} is kept. {TO_DROP_EDITS}")
    return _Restoration(entry, "restored")


@dataclass
class _Answer:
    is_yes: bool
    lines: list[str]  # What is still to be shown, before the results.
    ending: list[str]
    command: str = ""


def _ask(waiting: list[_Restoration], host: Host, options: list[str], policy: Policy, flags: Flags) -> _Answer:
    """One question for them all, whatever the policy would install unasked: the user chose none of these."""
    reviews = [result.found for result in waiting if result.found]
    if not reviews:
        return _Answer(False, [], [])
    lines = [line for result in waiting for line in _description(result)]
    listing = sorted((result.entry.folder, result.entry.source, result.entry.hash) for result in waiting)
    digest = hashlib.sha256(ascii(listing).encode()).hexdigest()
    surprise = flags.surprise_in(digest, any(found.advisories for found in reviews))
    if flags.force and not surprise:
        return _Answer(True, lines, [])
    journal.record(policy, "question", outcome="locked")
    why = surprise or "the project's lock may be somebody else's work"
    if can_ask(flags):
        click.echo(printable("\n".join(lines)))
        is_yes = click.confirm(f"Install {count(len(waiting), 'skill')} ({why})?")
        if not is_yes:
            journal.record(policy, "no", outcome="locked")
        return _Answer(is_yes, [], [])
    place_options = ["--host", host.name, "--project-folder", host.project]
    command = sm_command("install", "--locked", "--force", "--expect", digest, *place_options, *options)
    return _Answer(False, lines, [f"Needs confirmation: {why}.", f"On the user's yes run: {command}"], command)


def _description(waiting: _Restoration) -> list[str]:
    assert waiting.found
    entry = waiting.entry
    folder = shown_path(relpath(entry.folder, entry.shared_in))
    where = f"  It replaces the version in {folder}" if waiting.old else f"  It goes in {folder}"
    return [*description_of(waiting.found), where]


def _line(result: _Restoration) -> str:
    line = result.entry.name
    if result.entry.project:
        line += f" in {shown_path(result.entry.project)}"
    if result.status == WAITING:
        return f"{line}: not restored without a yes"
    return f"{line}: {result.status} ({result.detail})" if result.detail else f"{line}: {result.status}"


def _facts(result: _Restoration) -> dict[str, object]:
    entry = result.entry
    of_package = facts_of(result.found) if result.found else {}
    return {
        **of_package,
        "name": entry.name,
        "project": entry.project or None,
        "status": result.status,
        "detail": result.detail,
    }
