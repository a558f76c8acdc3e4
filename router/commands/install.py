"""`sm install`."""

import os
import sys

import click

from router.commands.common import (
    current_library,
    current_rows,
    current_scorer,
    host_option,
    index_option,
    json_option,
    report,
)
from router.commands.consent import (
    Flags,
    Question,
    ask,
    description_of,
    expect_option,
    facts_of,
    force_option,
    host_at,
    options_for,
    project_folder_option,
)
from router.errors import UserError
from router.hosts.host import Host
from router.registry import declines, journal
from router.registry.find.phrase import normalised
from router.registry.find.row_index import RowIndex
from router.registry.install import held
from router.registry.install.contents import is_vacant
from router.registry.install.lock import TO_DROP_EDITS, Installed, read_lock
from router.registry.install.placing import has_room, place
from router.registry.install.recovery import recover_interrupted
from router.registry.install.review import review
from router.registry.package import parse_package
from router.registry.policy import AUTO, Policy, read_policy
from router.registry.wording import some_of
from router.system.processes import sm_command


@click.command()
@click.argument("spec", metavar="PACKAGE", required=False)
@click.option("--project", is_flag=True, help="Into the skills folder at this project's root, not the user's.")
@project_folder_option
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
    project_folder: str | None,
    force: bool,
    expect: str | None,
    matched: str,
    locked: bool,
    index: str | None,
    host: Host,
    as_json: bool,
) -> None:
    """Fetch a skill, scan it, and install it on your yes.

    PACKAGE is owner/repo@skill, a git URL, a site with a well-known index, or a local folder.

    Example: sm install anthropics/skills@pdf
    """
    if locked == bool(spec):
        raise click.UsageError("give either a PACKAGE or --locked")
    recover_interrupted()
    host = host_at(host, project_folder)
    if spec:
        root = host.home_of_new_skills if project or project_folder else ""
        _install(spec, host, root, normalised(matched), index, Flags(force, expect, as_json))
    else:
        _restore_all(host, index, as_json)


def _row_indexes(index: str | None, host: Host) -> list[RowIndex]:
    """The synced one even beside `index`, whose rows must not hide a dirty verdict."""
    library = current_library(host)
    files = [index, ""] if index else [""]
    return [current_rows(file, library) for file in files]


def _install(spec: str, host: Host, project: str, matched: str, index: str | None, flags: Flags) -> None:
    policy = read_policy()
    lock = read_lock()
    declines.declined()  # A damaged file stops the install here, and not halfway.
    package = parse_package(spec)
    asked_for = package.identity
    took_login = held.has_login(package)
    found = review(package, policy, _row_indexes(index, host), host.name, agreed_hash=flags.expected)
    new = found.record(host.name, project, matched)
    facts = {**facts_of(found), "path": new.folder}
    if not has_room(new, lock):
        report(flags.as_json, {"status": "present", **facts}, [f"Already installed: {new.folder}"])
        return
    question = Question("install", str(found.package), _options(new, index), description_of(found), took_login)
    answer = ask(question, found, policy, flags)
    if not answer.is_yes:
        report(flags.as_json, {"status": "needs_confirmation", **facts, "command": answer.command}, answer.lines)
        sys.exit(1)
    place(found.bundle, new)
    held.release(found.bundle)
    declines.clear({asked_for, found.package.identity})
    is_unasked = found.decision == AUTO and not flags.force
    journal.record(policy, "install", str(found.package), matched, "auto" if is_unasked else "yes")
    report(flags.as_json, {"status": "installed", **facts}, answer.lines + _afterword(new, host.seen_again()))


def _options(new: Installed, index: str | None) -> list[str]:
    options = options_for(new)
    if new.matched:
        options += ["--matched", new.matched]
    if index:
        options += ["--index", os.path.abspath(index)]
    return options


def _afterword(new: Installed, host: Host) -> list[str]:
    scorer = current_scorer(host)
    library = scorer.library
    done = f"Installed {new.name} in {new.folder}"
    path = os.path.join(new.folder, "SKILL.md")
    entry = next((entry for entry in library.entries() if entry.path == path), None)
    profile = library.find(entry.name) if entry else None
    if not profile:
        return [done, "Another skill of that name hides it; sm doctor shows which."]
    if barrier := scorer.gate.barrier(profile):
        return [done, f"It {barrier}."]
    reading = sm_command("read", profile.name, *host.options)
    return [done, f"It routes from the next message.{host.after_install}", f"To read it now, run: {reading}"]


def _restore_all(host: Host, index: str | None, as_json: bool) -> None:
    policy = read_policy()
    lock = read_lock()
    row_indexes = _row_indexes(index, host)
    results = []
    lines = []
    for installed in lock:
        try:
            status, detail = _restore(installed, policy, row_indexes)
        except (UserError, OSError) as error:
            status, detail = "failed", str(error)
        results.append(
            {"name": installed.name, "project": installed.project or None, "status": status, "detail": detail}
        )
        where = f" in {installed.project}" if installed.project else ""
        why = f" ({detail})" if detail else ""
        lines.append(f"{installed.name}{where}: {status}{why}")
    current_library(host.seen_again())
    report(as_json, {"skills": results}, lines or ["The lock is empty: sm install has installed nothing."])
    sys.exit(any(result["status"] in ("failed", "differs") for result in results))


def _restore(installed: Installed, policy: Policy, row_indexes: list[RowIndex]) -> tuple[str, str]:
    """A status and its detail. The lock holds the yes that these bytes once got, so nothing is asked."""
    if installed.project and not os.path.isdir(installed.project):
        return "skipped", f"its project, {installed.project}, is not on this machine"
    installed.require_inside_project()
    if not is_vacant(installed.folder):
        if changed := installed.changed():
            return "differs", f"{some_of(changed)} changed, and is kept. {TO_DROP_EDITS}"
        return "present", ""
    found = review(
        installed.package, policy, row_indexes, installed.host, locked=installed, commit=installed.commit
    )
    if found.bundle.hash != installed.hash or not found.is_version_of(installed):
        raise UserError(f"{installed.source} no longer has the locked content; sm update asks about the new")
    place(found.bundle, installed)
    journal.record(policy, "install", str(found.package), installed.matched, "locked")
    return "restored", ""
