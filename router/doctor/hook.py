"""Why the hook may not be running."""

import os
from collections.abc import Iterator

from router.doctor.finding import Finding
from router.doctor.host_settings import obstacles, pending_steps
from router.hosts import AGENTS, agent_named
from router.hosts.agent import Agent
from router.setup import block
from router.setup.hook_file import registered_commands, registrations
from router.setup.hosts import setup_of
from router.setup.plan import discovers, hook_command
from router.system.processes import missing_parts, sm_command


def setup_findings(host: Agent) -> Iterator[Finding]:
    setup = setup_of(host)
    own_file, (hooks, unreadable) = setup.hook_file(False), registrations(setup)
    for path, problem in unreadable.items():
        yield Finding("hook", path, problem, "Mend the file.", is_error=True)

    if not hooks:
        yield Finding("hook", own_file, "the hook is not installed", _run_init(host, own_file), is_error=True)
    for path, command in dict.fromkeys(hooks):
        if gone := missing_parts(command):
            yield Finding(
                "hook",
                path,
                f"the hook points at {gone[0]}, which is missing",
                _run_init(host, path),
                is_error=True,
            )
        elif command != setup.hook(hook_command(host.name, discovers(command)))["command"]:
            yield Finding(
                "hook", path, "the hook is not the one that this installation would register", _run_init(host, path)
            )
        elif missing := [event for event, _ in setup.events if not registered_commands(path, setup, event)]:
            yield Finding(
                "hook", path, f"the hook is not registered for {', '.join(missing)}", _run_init(host, path)
            )
    if len(hooks) > 1:
        path, is_one_file = hooks[-1][0], hooks[0][0] == hooks[-1][0]
        problem = f"the hook is registered {len(hooks)} times, so it runs more than once"
        yield Finding("hook", path, problem, _run_init(host, path) + ("" if is_one_file else " --uninstall"))
    commands = [setup.command_file(in_project) for in_project in (False, True)]
    if hooks and not any(map(os.path.exists, commands)):
        yield Finding("hook", commands[0], f"the {host.sigil}sm command is missing", _run_init(host, hooks[0][0]))
    yield from obstacles(host)
    yield from pending_steps(host) if hooks else ()
    # A move of the environment breaks every host's hook at once.
    for other in (agent_named(name, host.project) for name in AGENTS if name != host.name):
        for path, command in registrations(setup_of(other))[0]:
            if gone := missing_parts(command):
                problem = f"the hook in {other.title} points at {gone[0]}, which is missing"
                yield Finding("hook", path, problem, _run_init(other, path))
    for path in filter(block.is_outdated, block.blocks(host)):
        problem = "the block orders the model to load every skill that is named, even a wrong one"
        in_project = not path.startswith(f"{host.config}/")
        yield Finding("hook", path, problem, _run_init(host, setup.hook_file(in_project)))
    if not block.is_on(host):
        yield Finding(
            "off",
            block.file_in_force(host),
            "routing is off",
            f"Run: {sm_command('on', *host.options)}",
            is_error=True,
        )


def _run_init(host: Agent, hook_file: str) -> str:
    in_project = hook_file != setup_of(host).hook_file(False)
    return f"Run: {sm_command('init', *host.options, *['--project'] * in_project)}"
