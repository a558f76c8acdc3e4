"""`sm status`."""

from collections import Counter

import click

from router import __version__
from router.commands.common import agent_option, current_library, json_option, report
from router.doctor.host_settings import obstacles, pending_steps
from router.hosts.agent import Agent
from router.setup import block
from router.setup.hosts import setup_of
from router.storage.files import read_or_empty
from router.storage.home import home
from router.text import count

MOST_WARNINGS = 5


@click.command()
@agent_option
@json_option
def status(host: Agent, as_json: bool) -> None:
    """Show whether routing is on, where the hook is, and how many skills it sees.

    Example: sm status --json
    """
    from router.learning.history import History
    from router.learning.lessons import untaught, untaught_line
    from router.setup.hook_file import registrations
    from router.setup.plan import discovers

    setup = setup_of(host)
    library = current_library(host)
    entries = library.entries()
    origins, waiting = Counter(entry.origin for entry in entries), len(untaught(entries))
    history = History()
    muted, learns = sorted(history.muted), library.view.learns and not history.problem
    flawed = library.index.problems()
    registered, unreadable = registrations(setup)
    hooks = list(dict(registered))
    is_discovering = any(discovers(command) for _, command in registered)
    routing, log = "on" if block.is_on(host) else "off", home("hook.log")
    flag_file = block.file_in_force(host)
    last_error = "".join(read_or_empty(log).decode(errors="replace").splitlines()[-1:])
    facts = {
        "version": __version__,
        "routing": routing,
        "flag_file": flag_file,
        "host": host.name,
        "hook_files": hooks,
        "discover": is_discovering,
        "skills": library.size,
        "origins": origins,
        "untaught": waiting,
        "muted": muted,
        "learn": learns,
        "skill_problems": flawed,
        "problems": library.problems(),
        "home": home(),
        "last_error": last_error or None,
    }
    by_origin = ", ".join(f"{number:,} {origin}" for origin, number in origins.most_common())
    lines = [
        f"Routing  {routing}" + (f" (flag in {flag_file})" if block.has_block(flag_file) else ""),
        f"Hook     {', '.join(hooks) or ' '.join(['not installed: run sm init', *host.options])}",
        f"Library  {count(library.size, 'skill')}" + (f" ({by_origin})" if origins else ""),
        f"Teaching {host.spelled(untaught_line(waiting))}",
        f"Learning {'on' if learns else 'off'}",
        f"Discover {'on' if is_discovering else 'off'}",
        *([f"Muted    {', '.join(muted)}"] if muted else []),
        f"Data     {home()}",
    ]
    hindrances = [*obstacles(host), *pending_steps(host)] if hooks else list(obstacles(host))
    warnings = [*unreadable.values(), *(f"{found.problem} ({found.path})" for found in hindrances)]
    lines += [f"Warning: {problem}" for problem in warnings + flawed[:MOST_WARNINGS]]
    if len(flawed) > MOST_WARNINGS:
        lines.append(f"sm status --json lists {len(flawed) - MOST_WARNINGS} more.")
    report(as_json, facts, lines + ([f"Last error in {log}: {last_error}"] if last_error else []))
