"""What `sm doctor` says of installed packages and of the policy."""

import os
from collections.abc import Iterator

from router.doctor.finding import Finding
from router.errors import UserError
from router.hosts.host import Host
from router.registry import declines, policy
from router.registry.install import lock
from router.storage.home import home


def drift_findings(host: Host) -> Iterator[Finding]:
    damaged = []
    for name, read in {
        policy.FILE: policy.Policy,
        lock.FILE: lock.read_lock,
        declines.FILE: declines.declined,
    }.items():
        try:
            read()
        except UserError as error:
            damaged.append(name)
            yield Finding("data", home(name), str(error), "Mend or delete the file.", is_error=True)
    rules = None if policy.FILE in damaged else policy.Policy()
    for skill in [] if lock.FILE in damaged else lock.installed_here(host):
        if not os.path.lexists(skill.folder):
            remedy = f"sm install --locked restores it, and sm remove {skill.name} forgets it."
            yield Finding("drift", skill.folder, f"{skill.name} is in the lock, but missing", remedy)
        elif differing := [*skill.changed(), *skill.added()]:
            problem = f"{skill.name} has drifted from the lock: {', '.join(differing[:5])} changed"
            remedy = f"sm update keeps such edits. {lock.TO_DROP_EDITS}"
            yield Finding("drift", skill.folder, problem, remedy)
        if rules and (denial := rules.denial(skill.package)):
            yield Finding(
                "drift", skill.folder, f"{skill.name} is installed, but {denial}", f"Run: sm remove {skill.name}"
            )
