"""What `sm doctor` says of installed packages and of the policy."""

import os
from collections.abc import Iterator

from router.doctor.finding import Finding, named
from router.errors import UserError
from router.hosts import trust
from router.hosts.host import Host
from router.registry import declines, policy
from router.registry.install import LOCK_FILE, lock, project_lock
from router.registry.install.inventory import installed_here, read_inventory
from router.registry.install.recovery import recover_interrupted
from router.storage import home
from router.system.paths import joinpath

MOST_FILES = 5


def recover() -> list[Finding]:
    """The one thing that the doctor changes. It says so, since the user may have missed the skill."""
    problem = "an install or an update was interrupted, and this folder has now been put in place"
    remedy = "Nothing was lost. If you were updating it, run sm update again."
    return [Finding("recovered", folder, problem, remedy) for folder in recover_interrupted()]


def package_findings(host: Host) -> Iterator[Finding]:
    rules = None
    try:
        rules = policy.read_policy()
    except UserError as error:
        yield damaged(policy.FILE, error)
    try:
        declines.declined()
    except UserError as error:
        yield damaged(declines.FILE, error)
    try:
        inventory = read_inventory(host)
    except UserError as error:
        yield damaged(_unreadable_file(), error)
        return
    for file, problem in inventory.problems.items():
        yield Finding("data", file, problem, "Mend the file, or take it from git again.", is_error=True)
    for root in inventory.untrusted:
        problem = "this project locks skills, but its lock is not used until the folder is trusted"
        yield Finding("untrusted", joinpath(root, project_lock.FOLDER), problem, "Run: sm trust")
    for skill in installed_here(inventory, host):
        wanted = inventory.wanted.get(skill.folder)
        if wanted and wanted.hash != skill.hash:
            problem = f"the project's lock has another version of {skill.name}"
            yield Finding("drift", skill.folder, problem, "sm install --locked brings that version, after asking.")
        yield from _drift(skill)
        if rules and (denial := rules.denial(skill.package)):
            problem = f"{skill.name} is installed, but {denial}"
            yield Finding("drift", skill.folder, problem, f"Run: sm remove {skill.name}")


def _unreadable_file() -> str:
    """The inventory reads the user's lock and, for a project's lock, the record of trust."""
    try:
        lock.read_lock()
    except UserError:
        return LOCK_FILE
    return trust.FILE


def damaged(file: str, error: UserError) -> Finding:
    return Finding("data", home(file), str(error), "Mend or delete the file.", is_error=True)


def _drift(skill: lock.Installed) -> Iterator[Finding]:
    if not os.path.lexists(skill.folder):
        remedy = f"sm install --locked restores it, and sm remove {skill.name} forgets it."
        yield Finding("drift", skill.folder, f"{skill.name} is in the lock, but missing", remedy)
    elif differing := [*skill.changed(), *skill.added()]:
        files = ", ".join(map(named, differing[:MOST_FILES]))
        problem = f"{skill.name} has drifted from the lock: {files} changed"
        yield Finding("drift", skill.folder, problem, f"sm update keeps such edits. {lock.TO_DROP_EDITS}")
