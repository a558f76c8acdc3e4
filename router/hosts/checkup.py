"""Why the hook may not be running."""

import os
from collections.abc import Iterator

from router.health.finding import Finding
from router.hosts import flag
from router.hosts.agent import Agent
from router.hosts.hook_file import registered_commands, registrations
from router.hosts.install import discovers, hook_command
from router.launching import missing_parts, sm_command


def setup_findings(host: Agent) -> Iterator[Finding]:
    wiring = host.wiring()
    own_file, (hooks, unreadable) = wiring.hook_file(False), registrations(wiring)
    for path, problem in unreadable.items():
        yield Finding("hook", path, problem, "Mend the file.", is_error=True)

    def init(path: str) -> str:
        return f"Run: {sm_command('init', *host.options, *['--project'] * (path != own_file))}"

    if not hooks:
        yield Finding("hook", own_file, "the hook is not installed", init(own_file), is_error=True)
    for path, command in dict.fromkeys(hooks):
        if gone := missing_parts(command):
            yield Finding(
                "hook", path, f"the hook points at {gone[0]}, which is missing", init(path), is_error=True
            )
        elif command != wiring.hook(hook_command(host.name, discovers(command)))["command"]:
            yield Finding("hook", path, "the hook is not the one that this installation would register", init(path))
        elif missing := [event for event, _ in wiring.events if not registered_commands(path, wiring, event)]:
            yield Finding("hook", path, f"the hook is not registered for {', '.join(missing)}", init(path))
    if len(hooks) > 1:
        path, is_one_file = hooks[-1][0], hooks[0][0] == hooks[-1][0]
        problem = f"the hook is registered {len(hooks)} times, so it runs more than once"
        yield Finding("hook", path, problem, init(path) + ("" if is_one_file else " --uninstall"))
    commands = [wiring.command_file(in_project) for in_project in (False, True)]
    if hooks and not any(map(os.path.exists, commands)):
        yield Finding("hook", commands[0], f"the {host.sigil}sm command is missing", init(hooks[0][0]))
    yield from wiring.obstacles()
    yield from wiring.pending() if hooks else ()
    if not flag.is_on(host):
        yield Finding(
            "off",
            flag.file_in_force(host),
            "routing is off",
            f"Run: {sm_command('on', *host.options)}",
            is_error=True,
        )
