"""`sm update` and `sm remove`."""

import contextlib
import os
import sys
from typing import TYPE_CHECKING

import click

from router.commands.common import (
    current_library,
    current_rows,
    host_option,
    json_option,
    report,
    skill_names,
    warn,
)
from router.commands.consent import Question, description_of, expect_option, facts_of, force_option
from router.errors import UserError
from router.hosts.host import Host

if TYPE_CHECKING:
    from router.registry.find.row_index import RowIndex
    from router.registry.install.lock import Installed
    from router.registry.policy import Policy

project_option = click.option("--project", is_flag=True, help="The one in this project, not the user's.")


@click.command()
@click.argument("name", required=False, shell_complete=skill_names)
@project_option
@force_option
@expect_option
@host_option
@json_option
def update(name: str | None, project: bool, force: bool, expect: str | None, host: Host, as_json: bool) -> None:
    """Fetch installed skills again, scan them, show what changed, and update on your yes. Your edits are kept.

    Example: sm update pdf
    """
    from router.registry.install.lock import in_other_hosts, installed_here, installed_named
    from router.registry.policy import Policy

    if expect and not name:
        raise click.UsageError("--expect goes with a NAME")
    policy, row_index = Policy(), current_rows("", current_library(host))
    chosen = [installed_named(name, host, project)] if name else installed_here(host, project)
    results = []
    for old in chosen:
        try:
            facts, lines = _update(old, policy, row_index, force, expect, as_json)
        except (UserError, OSError) as error:
            facts, lines = {"name": old.name, "status": "failed", "detail": str(error)}, [f"{old.name}: {error}"]
        results.append(facts)
        if not as_json:
            report(False, {}, lines)
    current_library(host)
    if as_json or not chosen:
        report(as_json, {"skills": results}, [f"sm install has installed nothing for {host.title}."])
    for other in [] if name else dict.fromkeys(installed.host for installed in in_other_hosts(host)):
        warn(f"the lock also has skills for another host: sm update --host {other}")
    sys.exit(any(result["status"] in ("failed", "needs_confirmation") for result in results))


def _update(
    old: "Installed", policy: "Policy", row_index: "RowIndex", force: bool, expect: str | None, as_json: bool
) -> tuple[dict[str, object], list[str]]:
    from router.hosts import host_named
    from router.registry import journal
    from router.registry.install.lock import TO_DROP_EDITS
    from router.registry.install.placing import place
    from router.registry.install.review import changes, review

    found = review(old.package, policy, [row_index])
    if found.bundle.hash == old.hash:
        if not os.path.lexists(old.folder):
            raise UserError(f"{old.folder} is missing; sm install --locked restores it.")
        edited = old.changed()
        line = f"{old.name} has no update, but {', '.join(edited[:5])} changed here. {TO_DROP_EDITS}"
        facts = {"status": "current", **facts_of(found), "edited": edited}
        return facts, [line if edited else f"{old.name} is up to date."]
    if found.bundle.name != old.name:
        raise UserError(f"its source now names it {found.bundle.name}. Remove it, and install that.")
    changed = changes(old, found.bundle)
    question = Question(found, policy, [*description_of(found), *changed], force, expect)
    question.put("update", [old.name, *["--project"] * bool(old.project), *host_named(old.host).options], as_json)
    facts = {**facts_of(found), "changes": changed}
    if not question.is_yes:
        return {"status": "needs_confirmation", **facts, "command": question.command}, question.lines
    new = found.record(old.host, old.project, old.matched)
    kept = place(found.bundle, new, old)
    journal.record(policy, "update", str(found.package))
    notes = [f"Your {path} is kept; the new one is {beside}." for path, beside in kept.items()]
    return {"status": "updated", **facts, "kept": kept}, [*question.lines, f"Updated {old.name}.", *notes]


@click.command()
@click.argument("name", shell_complete=skill_names)
@project_option
@click.option("--force", is_flag=True, help="Remove it although you have edited its files.")
@host_option
@json_option
def remove(name: str, project: bool, force: bool, host: Host, as_json: bool) -> None:
    """Remove a skill that sm installed. Files that you added to it stay.

    Example: sm remove pdf
    """
    from router.registry import journal
    from router.registry.install.lock import installed_named
    from router.registry.install.placing import take_out
    from router.registry.policy import Policy

    installed = installed_named(name, host, project)
    is_left = take_out(installed, force)
    with contextlib.suppress(UserError):  # A damaged policy stops installs, not removals.
        journal.record(Policy(), "remove", str(installed.package))
    left = [f"What sm did not install is still in {installed.folder}"] if is_left else []
    report(
        as_json,
        {"removed": installed.name, "path": installed.folder, "left": is_left},
        [f"Removed {installed.name} from {os.path.dirname(installed.folder)}", *left],
    )
