"""Why the hook may not be running."""

import os
import time
from collections.abc import Iterator

from router.doctor.failures import LOG, failures_logged, trial_failure
from router.doctor.finding import Finding, named
from router.doctor.host_settings import obstacles, pending_steps
from router.doctor.plugin import plugin_faults
from router.hosts import AGENTS, agent_named, block
from router.hosts.host import Agent
from router.setup.hook_file import registered_commands, registrations
from router.setup.hosts import setup_of
from router.setup.plan import discovers, hook_command
from router.setup.plugin import enabled_plugin, installed_plugins
from router.storage import home
from router.system.hook_entry import line_of, missing_parts
from router.system.sm_command import sm_command
from router.text import count, quoted

RECENT_HOURS = 24
LONGEST_FAILURE = 300

Registration = tuple[str, str]  # A settings file, and the router's command in it.


def hook_findings(host: Agent, in_hook: bool = False) -> list[Finding]:
    """`in_hook` says that the hook itself is asking: its command plainly works, so that is not checked."""
    hooks, _ = registrations(setup_of(host))
    findings = hindrances(host, in_hook)
    if hooks:
        findings += _surplus_and_gaps(host, hooks)
    elif not in_hook and not enabled_plugin(host):
        findings.append(_not_set_up(host))
    # What the log has to say follows from an error that is already named.
    if not any(finding.is_error for finding in findings):
        findings += _recent_failures(hooks)
    findings += _other_hosts(host)
    findings += _switch(host)
    return findings


def hindrances(host: Agent, in_hook: bool = False) -> list[Finding]:
    """What stands between a message and the hook, other than that it is not installed or is switched off."""
    hooks, unreadable = registrations(setup_of(host))
    findings = [Finding("hook", path, problem, "Mend the file.", True) for path, problem in unreadable.items()]
    if not in_hook:
        for path, command in dict.fromkeys(hooks):
            findings += _command_faults(host, path, command)
    findings += obstacles(host)
    if hooks:
        findings += pending_steps(host)
    if plugin := enabled_plugin(host):
        findings += plugin_faults(plugin, has_hook=bool(hooks))
    return findings


def _not_set_up(host: Agent) -> Finding:
    own_file = setup_of(host).hook_file(False)
    if plugins := installed_plugins(host):
        remedy = f"Run: claude plugin enable {named(plugins[0].identifier)}"
        return Finding("hook", own_file, "the plugin is installed, but not enabled here", remedy, is_error=True)
    return Finding("hook", own_file, "the hook is not installed", _run_init(host, own_file), is_error=True)


def _command_faults(host: Agent, path: str, command: str) -> Iterator[Finding]:
    run_init = _run_init(host, path)
    own_command = line_of(setup_of(host).hook(hook_command(host.name, discovers(command))))
    if gone := missing_parts(command):
        yield Finding("hook", path, f"the hook points at {named(gone[0])}, which is missing", run_init, True)
    elif command != own_command:
        # Anybody may have written it, as in a cloned project, so it is never run.
        yield Finding("hook", path, "the hook is not the one that this installation would register", run_init)
    elif failure := trial_failure(own_command, host):
        problem = f"the hook fails when it is run: {quoted(failure, LONGEST_FAILURE)}"
        remedy = f"Reinstall skill-matcher in an environment of its own. {run_init}"
        yield Finding("hook", path, problem, remedy, is_error=True)


def _surplus_and_gaps(host: Agent, hooks: list[Registration]) -> Iterator[Finding]:
    setup = setup_of(host)
    files = list(dict(hooks))
    for path in files:
        missing = [event for event, _ in setup.events if not registered_commands(path, setup, event)]
        if missing:
            problem = f"the hook is not registered for {', '.join(missing)}"
            yield Finding("hook", path, problem, _run_init(host, path))
    if len(hooks) > 1:
        remedy = _run_init(host, files[-1])
        if len(files) > 1:
            remedy += " --uninstall"
        problem = f"the hook is registered {len(hooks)} times, so it runs more than once"
        yield Finding("hook", files[-1], problem, remedy)
    command_files = [setup.command_file(False), setup.command_file(True)]
    if not any(map(os.path.exists, command_files)):
        yield Finding("hook", command_files[0], f"the {host.sigil}sm command is missing", _run_init(host, files[0]))


def _recent_failures(hooks: list[Registration]) -> Iterator[Finding]:
    """Those from before the hook was last registered are taken as mended."""
    moments = [time.time() - RECENT_HOURS * 3600]
    moments += [os.path.getmtime(path) for path, _ in hooks]
    if failures := failures_logged(home(LOG), since=max(moments)):
        latest = quoted(failures[-1], LONGEST_FAILURE)
        problem = f"{count(len(failures), 'failure')} in the last {RECENT_HOURS} hours, most recently {latest}"
        yield Finding("hook", home(LOG), problem, "The log has each one. Once the cause is mended, delete it.")


def _other_hosts(host: Agent) -> Iterator[Finding]:
    """A move of the environment breaks every host's hook at once."""
    others = [agent_named(name, host.project) for name in AGENTS if name != host.name]
    for other in others:
        hooks, _ = registrations(setup_of(other))
        for path, command in hooks:
            if gone := missing_parts(command):
                problem = f"the hook in {other.title} points at {named(gone[0])}, which is missing"
                yield Finding("hook", path, problem, _run_init(other, path))


def _switch(host: Agent) -> Iterator[Finding]:
    for path in filter(block.is_outdated, block.blocks(host)):
        problem = "the block orders the model to load every skill that is named, even a wrong one"
        in_project = not path.startswith(host.config + "/")
        remedy = _run_init(host, setup_of(host).hook_file(in_project))
        if in_project:  # sm init leaves a committed file alone.
            remedy = f"If the block is committed, delete it: the router no longer needs it. {remedy}"
        yield Finding("hook", path, problem, remedy)
    if not block.is_on(host):
        remedy = f"Run: {sm_command('on', *host.options)}"
        yield Finding("off", block.file_in_force(host), "routing is off", remedy, is_error=True)


def _run_init(host: Agent, hook_file: str) -> str:
    options = list(host.options)
    if hook_file != setup_of(host).hook_file(False):
        options.append("--project")
    return f"Run: {sm_command('init', *options)}"
