"""`sm install`."""

import os
import sys
from dataclasses import dataclass, field, replace

import click

from router.commands.common import current_library, current_scorer, host_option, index_option, json_option, report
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
)
from router.commands.restore import restore
from router.errors import UserError
from router.hosts.host import Host
from router.registry import declines, journal
from router.registry.find.last_find import read_last_find
from router.registry.find.phrase import normalised
from router.registry.find.row_index import RowIndex
from router.registry.install import held, project_lock
from router.registry.install.inventory import read_inventory
from router.registry.install.lock import Installed
from router.registry.install.placing import has_room, place, share
from router.registry.install.recovery import recover_interrupted
from router.registry.install.review import review
from router.registry.package import Package, is_skill_name, parse_name, parse_package
from router.registry.policy import AUTO, Policy, read_policy
from router.scoring.scorer import Scorer
from router.system.paths import abspath, joinpath
from router.system.sm_command import sm_command
from router.text import printable, quoted


@dataclass
class _Request:
    """What holds for every package of one command."""

    host: Host
    project: str  # Empty for the user's own folder.
    matched: str
    index: str
    policy: Policy
    flags: Flags
    opened: dict[str, list[RowIndex]] = field(default_factory=dict)

    def row_indexes(self, index: str) -> list[RowIndex]:
        """Opened once: after each install, opening them again would index the library again."""
        if index not in self.opened:
            self.opened[index] = _row_indexes(index, self.host)
        return self.opened[index]


@click.command()
@click.argument("specs", metavar="[PACKAGE]...", nargs=-1)
@click.option(
    "--project", is_flag=True, help="Into this project's skills folder and its shared lock, not the user's."
)
@project_folder_option
@force_option
@expect_option
@click.option("--matched", default="", metavar="PHRASE", help="The phrase that found it, for the lock.")
@click.option("--locked", is_flag=True, help="Restore what is missing from your lock and, on a yes, the project's.")
@index_option
@host_option
@json_option
def install(
    specs: tuple[str, ...],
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
    """Fetch skills, scan them, and install them on your yes.

    PACKAGE is owner/repo@skill, a git URL, a site with a well-known index, a local folder, or the bare name of a
    skill that sm find has just shown.

    Example: sm install anthropics/skills@pdf
    """
    if locked == bool(specs):
        raise click.UsageError("give either a PACKAGE or --locked")
    flags = Flags(force, expect, as_json)
    if len(specs) > 1 and expect is not None and flags.expected != "clean":
        raise click.UsageError("--expect HASH goes with one PACKAGE")
    recover_interrupted()
    host = host_at(host, project_folder)
    in_project = project or bool(project_folder)
    if locked:
        restore(host, in_project, _row_indexes(index, host), _index_options(index), flags)
        return
    declines.declined()  # A damaged file stops the install here, and not halfway.
    root = host.home_of_new_skills if in_project else ""
    request = _Request(host, root, normalised(matched), index or "", read_policy(), flags)
    if len(specs) > 1:
        outcomes = _install_each(list(dict.fromkeys(specs)), request)
        facts: dict[str, object] = {"skills": [outcome.as_json for outcome in outcomes]}
        lines = []
    else:
        outcomes = [_install(specs[0], request)]
        facts = outcomes[0].as_json
        lines = outcomes[0].lines
    folders = [str(outcome.facts["path"]) for outcome in outcomes if outcome.status == "installed"]
    lines += _afterword(folders, host.seen_again())
    if as_json or lines:
        report(as_json, facts, lines)
    sys.exit(any(outcome.is_failure for outcome in outcomes))


def _row_indexes(index: str | None, host: Host) -> list[RowIndex]:
    """The synced one even beside `index`, whose rows must not hide a dirty verdict."""
    library = current_library(host)
    files = [index, ""] if index else [""]
    return [current_rows(file, library) for file in files]


def _index_options(index: str | None) -> list[str]:
    return ["--index", abspath(index)] if index else []


def _install_each(specs: list[str], request: _Request) -> list[Outcome]:
    """Each is shown as soon as it is done, since the next may ask a question."""
    outcomes = []
    for number, spec in enumerate(specs, 1):
        try:
            outcome = _install(spec, request)
        except (UserError, OSError) as error:
            name = _shown(spec) or f"Package {number}"
            outcome = Outcome("failed", {"pkg": _shown(spec) or None, "detail": str(error)}, [f"{name}: {error}"])
        if not request.flags.as_json:
            report(False, {}, outcome.lines)
        outcomes.append(outcome)
    return outcomes


def _shown(spec: str) -> str:
    """Empty for an address that cannot be parsed: there is no telling which part of it is a password."""
    if is_skill_name(spec) and ":" not in spec:
        return spec
    try:
        return str(parse_package(spec))
    except UserError:
        return ""


def _package_meant(spec: str, request: _Request) -> tuple[Package, str]:
    """With the index file that describes it. A bare name is judged by the rows that showed it."""
    last_find = read_last_find()
    if pkg := last_find.package_for(spec):
        click.echo(printable(f"{spec} stands for {quoted(pkg)}, from the last sm find."), err=request.flags.as_json)
        shown_by = last_find.index if os.path.isfile(last_find.index) else ""
        return parse_name(pkg), request.index or shown_by
    try:
        return parse_package(spec), request.index
    except UserError as error:
        if is_skill_name(spec) and not os.path.isdir(spec):
            raise UserError(
                f"{error} A bare name works only if the last sm find, within the hour, showed it."
            ) from error
        raise


def _install(spec: str, request: _Request) -> Outcome:
    host = request.host
    policy = request.policy
    flags = request.flags
    known = read_inventory(host).skills
    package, index = _package_meant(spec, request)
    asked_for = package.identity
    took_login = held.has_login(package)
    found = review(package, policy, request.row_indexes(index), host.name, agreed_hash=flags.expected)
    new, sharing = _for_sharing(found.record(host.name, request.project, request.matched))
    facts = {**facts_of(found), "path": new.folder}
    if not has_room(new, known):
        if new.shared_in:
            share(new)
        return Outcome("present", facts, [f"Already installed: {new.folder}", *sharing])
    project_lock.require_room(new, is_update=False)
    question = Question("install", str(found.package), _options(new, index), description_of(found), took_login)
    answer = ask(question, found, policy, flags)
    if not answer.is_yes:
        return Outcome("needs_confirmation", {**facts, "command": answer.command}, answer.lines)
    place(found.bundle, new)
    held.release(found.bundle)
    declines.clear({asked_for, found.package.identity})
    is_unasked = found.decision == AUTO and not flags.force
    journal.record(policy, "install", str(found.package), request.matched, "auto" if is_unasked else "yes")
    return Outcome("installed", facts, answer.lines + sharing)


def _for_sharing(new: Installed) -> tuple[Installed, list[str]]:
    """The entry, marked for the project's lock if it can go there, and what to tell the user of that."""
    if not new.project:
        return new, []
    if reason := project_lock.why_unshared(new):
        return new, [f"{new.name} is in your own lock, and not in the project's: {reason}."]
    shared = replace(new, shared_in=new.checkout)
    return shared, [f"To share {new.name}, commit {project_lock.file_of(shared)}"]


def _options(new: Installed, index: str) -> list[str]:
    options = options_for(new)
    if new.matched:
        options += ["--matched", new.matched]
    return options + _index_options(index)


def _afterword(folders: list[str], host: Host) -> list[str]:
    """After the last package, so that the index is built once."""
    if not folders:
        return []
    scorer = current_scorer(host)
    lines = []
    for folder in folders:
        lines.append(f"Installed {os.path.basename(folder)} in {folder}")
        lines += _how_it_routes(folder, scorer, host)
    return lines


def _how_it_routes(folder: str, scorer: Scorer, host: Host) -> list[str]:
    path = joinpath(folder, "SKILL.md")
    entry = next((entry for entry in scorer.library.entries() if entry.path == path), None)
    profile = scorer.library.find(entry.name) if entry else None
    if not profile:
        return ["Another skill of that name hides it; sm doctor shows which."]
    if barrier := scorer.gate.barrier(profile):
        return [f"It {barrier}."]
    reading = sm_command("read", profile.name, *host.options)
    return [f"It routes from the next message.{host.after_install}", f"To read it now, run: {reading}"]
