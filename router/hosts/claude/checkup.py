"""Why the hook may not be running in Claude Code."""

import os
from collections.abc import Iterator

from router.errors import UserError
from router.health.finding import Finding
from router.hosts.claude import flag
from router.hosts.claude.install import Target, file_that_disables_hooks, hook_command, registered_commands
from router.hosts.claude.places import Places
from router.launching import missing_parts, sm_command


def setup_findings(places: Places) -> Iterator[Finding]:
    hooks = []
    for path in places.settings_files():
        try:
            hooks += [(path, command) for command in registered_commands(path)]
        except UserError as error:
            yield Finding("hook", path, str(error).partition(". Mend it")[0], "Mend the file.", is_error=True)

    def init(path: str) -> str:
        return f"{sm_command()} init" + ("" if path == places.settings_files()[0] else " --project")

    if not hooks:
        path = places.settings_files()[0]
        yield Finding("hook", path, "the hook is not installed", f"Run: {init(path)}", is_error=True)
    for path, command in dict.fromkeys(hooks):
        if gone := missing_parts(command):
            yield Finding(
                "hook", path, f"the hook points at {gone[0]}, which is missing", f"Run: {init(path)}", True
            )
        elif command != hook_command():
            yield Finding("hook", path, "the hook runs another installation than this one", f"Run: {init(path)}")
    if len(hooks) > 1:
        path, is_one_file = hooks[-1][0], hooks[0][0] == hooks[-1][0]
        remedy = f"Run: {init(path)}{'' if is_one_file else ' --uninstall'}"
        yield Finding("hook", path, f"the hook is registered {len(hooks)} times, so it runs more than once", remedy)
    commands = [Target.of(places, in_project).command for in_project in (False, True)]
    if hooks and not any(map(os.path.exists, commands)):
        yield Finding("hook", commands[0], "the /sm command is missing", f"Run: {init(hooks[0][0])}")
    if path := file_that_disables_hooks(places):
        yield Finding(
            "hook", path, "disableAllHooks is set, so no hook runs", "Remove that setting.", is_error=True
        )
    if not flag.is_on(places):
        yield Finding("off", flag.file_in_force(places), "routing is off", f"Run: {sm_command()} on", is_error=True)
