"""`sm install`."""

import os
import sys
from typing import TYPE_CHECKING

import click

from router.commands.common import current_library, current_rows, host_option, index_option, json_option, report
from router.commands.consent import Question, description_of, expect_option, facts_of, force_option
from router.errors import UserError
from router.hosts.host import Host
from router.system.processes import sm_command

if TYPE_CHECKING:
    from router.registry.find.row_index import RowIndex
    from router.registry.install.lock import Installed
    from router.registry.policy import Policy


@click.command()
@click.argument("spec", metavar="PACKAGE", required=False)
@click.option("--project", is_flag=True, help="Into this project's skills folder, not the user's.")
@force_option
@expect_option
@click.option("--matched", default="", metavar="PHRASE", help="The phrase that found it, for the lock.")
@click.option("--locked", is_flag=True, help="Restore every missing skill in skills-lock.json, exactly.")
@index_option
@host_option
@json_option
def install(
    spec: str | None,
    project: bool,
    force: bool,
    expect: str | None,
    matched: str,
    locked: bool,
    index: str,
    host: Host,
    as_json: bool,
) -> None:
    """Fetch a skill, scan it, and install it on your yes.

    PACKAGE is owner/repo@skill, a git URL, a site with a well-known index, or a local folder.

    Example: sm install anthropics/skills@pdf
    """
    from router.registry import declines, journal
    from router.registry.find.phrase import normalised
    from router.registry.install.lock import read_lock
    from router.registry.install.placing import check_room, place
    from router.registry.install.review import review
    from router.registry.package import parse_package
    from router.registry.policy import AUTO, Policy

    if locked == bool(spec):
        raise click.UsageError("give either a PACKAGE or --locked")
    policy, lock, package = Policy(), read_lock(), parse_package(spec) if spec else None
    library = current_library(host)
    row_indexes = [current_rows(file, library) for file in dict.fromkeys([index or "", ""])]
    if not spec or not package:
        _restore(lock, policy, row_indexes, host, as_json)
        return
    asked_for = package.identity
    found = review(package, policy, row_indexes)
    new = found.record(host.name, host.project if project else "", normalised(matched))
    facts = {**facts_of(found), "path": new.folder}
    if not check_room(new, lock):
        report(as_json, {"status": "present", **facts}, [f"Already installed: {new.folder}"])
        return
    declines.declined()  # A damaged file stops the install here, and not halfway.
    question = Question(found, policy, description_of(found), force, expect)
    options = [
        *(["--matched", new.matched] if new.matched else []),
        *(["--index", os.path.abspath(index)] if index else []),
    ]
    place_as_typed = str(package) if package.kind == "folder" and "@" not in package.address else spec
    question.put("install", [place_as_typed, *["--project"] * project, *options, *host.options], as_json)
    if not question.is_yes:
        report(as_json, {"status": "needs_confirmation", **facts, "command": question.command}, question.lines)
        sys.exit(1)
    place(found.bundle, new)
    declines.clear({asked_for, package.identity})
    journal.record(
        policy, "install", str(package), new.matched, "yes" if force or found.decision != AUTO else "auto"
    )
    report(as_json, {"status": "installed", **facts}, [*question.lines, *_afterword(new, host.seen_again())])


def _afterword(new: "Installed", host: Host) -> list[str]:
    library = current_library(host)
    lines = [f"Installed {new.name} in {new.folder}"]
    entry = next((entry for entry in library.entries() if entry.path == f"{new.folder}/SKILL.md"), None)
    profile = entry and library.find(entry.name)
    if not profile:
        return [*lines, "Another skill of that name hides it; sm doctor shows which."]
    barrier = library.gate.barrier(profile)
    if barrier:
        return [*lines, f"It {barrier}."]
    reading = f"To read it now, run: {sm_command('read', profile.name, *host.options)}"
    return [*lines, f"It routes from the next message.{host.after_install}", reading]


def _restore(
    lock: "list[Installed]", policy: "Policy", row_indexes: "list[RowIndex]", host: Host, as_json: bool
) -> None:
    """The lock holds the yes that each of these bytes once got, so nothing is asked. A deny still holds."""
    from router.registry import journal
    from router.registry.install.lock import TO_DROP_EDITS
    from router.registry.install.placing import place
    from router.registry.install.review import review

    results, lines = [], []
    for installed in lock:
        try:
            if installed.project and not os.path.isdir(installed.project):
                outcome = "skipped", f"its project, {installed.project}, is not on this machine"
            elif os.path.lexists(installed.folder):
                changed = ", ".join(installed.changed()[:5])
                outcome = (
                    ("differs", f"{changed} changed, and is kept. {TO_DROP_EDITS}") if changed else ("present", "")
                )
            else:
                found = review(installed.package, policy, row_indexes, installed.commit)
                if found.bundle.hash != installed.hash or found.bundle.name != installed.name:
                    raise UserError(
                        f"{installed.source} no longer has the locked content; sm update asks about the new"
                    )
                place(found.bundle, installed)
                journal.record(policy, "install", str(found.package), installed.matched, "locked")
                outcome = "restored", ""
        except (UserError, OSError) as error:
            outcome = "failed", str(error)
        results.append(
            {
                "name": installed.name,
                "project": installed.project or None,
                "status": outcome[0],
                "detail": outcome[1],
            }
        )
        where = f" in {installed.project}" if installed.project else ""
        lines.append(f"{installed.name}{where}: {outcome[0]}" + (f" ({outcome[1]})" if outcome[1] else ""))
    current_library(host.seen_again())
    report(as_json, {"skills": results}, lines or ["The lock is empty: sm install has installed nothing."])
    sys.exit(any(result["status"] in ("failed", "differs") for result in results))
