"""What the commands share: options, output, and a library that is up to date."""

import functools
import json
import os
import sys
from collections.abc import Callable, Iterator

import click

from router.hosts import AGENTS, NAMES, agent_named, host_named
from router.hosts.host import Host
from router.hosts.roots import Roots
from router.index.library import Library, open_after_building
from router.index.profile import Profile
from router.learning.history import read_history
from router.registry.install import LOCK_FILE
from router.scoring.scorer import Scorer
from router.session.conversation import Conversation
from router.session.personal import personal_scorer, problems_of
from router.setup.hook_file import is_set_up
from router.setup.hosts import setup_of
from router.storage import home
from router.text import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
index_option = click.option(
    "--index",
    type=click.Path(exists=True, dir_okay=False),
    help="A registry index to use in place of the synced one.",
)


def _host_option(names: tuple[str, ...]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives the command `host`."""
    return click.option(
        "--host",
        type=click.Choice(names),
        callback=lambda _context, _option, name: _chosen_host(name),
        help="The agent whose skills these are [the first that sm init has set up, or claude].",
    )


def _chosen_host(name: str | None) -> Host:
    default = next(
        (agent for agent in map(agent_named, AGENTS) if is_set_up(setup_of(agent))), agent_named(AGENTS[0])
    )
    host = host_named(name) if name else default
    host.is_default &= host.name == default.name
    return host


host_option, agent_option = _host_option(NAMES), _host_option(AGENTS)


def host_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `host`: the one named, or the folders given with --root."""

    @click.option(
        "--root", "roots", multiple=True, metavar="DIR", help="Walk this folder instead. Repeatable, in order."
    )
    @host_option
    @functools.wraps(command)
    def with_host(roots: tuple[str, ...], host: Host, **others: object) -> None:
        command(host=_roots(roots) if roots else host, **others)

    return with_host


def _roots(folders: tuple[str, ...]) -> Host:
    host = Roots(list(folders))
    for folder, _ in host.skill_folders():
        if not os.path.exists(folder):
            warn(f"the root {folder} does not exist")
    return host


def skill_names(context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    """For shell completion."""
    host = context.params.get("host") or _chosen_host(None)
    return sorted(name for name in host.walk().entries if name.startswith(start))


def warn(problem: str) -> None:
    click.echo(f"Warning: {printable(problem)}", err=True)


def report(as_json: bool, facts: object, lines: list[str]) -> None:
    print(json.dumps(facts) if as_json else printable("\n".join(lines)), flush=True)


def current_scorer(host: Host, warns: bool = True) -> Scorer:
    """For the skills that a new conversation would have, with the index built first if need be."""
    if warns and os.path.exists(home(LOCK_FILE)):  # sm doctor reports all this itself.
        from router.registry.install.recovery import recover_interrupted  # It takes a fifth of a command's time.

        for folder in recover_interrupted():
            warn(f"recovered {folder} from an update that was interrupted")
    history = read_history()
    scorer = personal_scorer(host, open_after_building(host, show_progress), history, Conversation())
    if warns:
        for problem in problems_of(scorer, history):
            warn(problem)
    return scorer


def current_library(host: Host, warns: bool = True) -> Library:
    return current_scorer(host, warns).library


def show_progress(profiles: Iterator[Profile], total: int) -> Iterator[Profile]:
    hidden = total < 200 or not sys.stderr.isatty()
    with click.progressbar(profiles, total, label="Indexing skills", file=sys.stderr, hidden=hidden) as bar:
        yield from bar
