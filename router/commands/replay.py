"""`sm replay`."""

import sys
import time

import click
from click.core import ParameterSource

from router.commands.common import agent_option, current_scorer, json_option, report, warn
from router.errors import UserError
from router.hosts import AGENTS, agent_named
from router.hosts.host import Host
from router.learning.history import History, read_history
from router.replay.findings import sum_up
from router.replay.learning import learn_from
from router.replay.outcomes import Replayed
from router.replay.report import as_facts, learning_line, report_lines
from router.replay.transcript_files import Search, Source, find_conversations
from router.replay.workers import replay_all, without_repeats
from router.rules.book import read_rules
from router.scoring.scorer import Scorer
from router.session.personal import problems_of
from router.text import count, timestamp, with_tilde


@click.command()
@click.argument("paths", metavar="[FILE_OR_FOLDER]...", nargs=-1, type=click.Path(exists=True))
@click.option("--all", "all_projects", is_flag=True, help="Every project, each against its own skills.")
@click.option("--days", type=click.IntRange(1, 10_000), metavar="N", help="Only the last N days.")
@click.option("--last", type=click.IntRange(1), metavar="N", help="Only the last N conversations.")
@click.option("--learn", is_flag=True, help="Store what is usual in each project and the real invocations, hashed.")
@agent_option
@json_option
def replay(
    paths: tuple[str, ...],
    all_projects: bool,
    days: int | None,
    last: int | None,
    learn: bool,
    host: Host,
    as_json: bool,
) -> None:
    """Show what the router would have done in your past conversations. Without --learn, nothing is stored.

    It reads this project's transcripts, or those that you name, from every agent unless --host names one.

    Example: sm replay --days 30
    """
    is_host_given = click.get_current_context().get_parameter_source("host") != ParameterSource.DEFAULT
    hosts = (host.name,) if is_host_given else AGENTS
    since = time.time() - days * 86_400 if days else 0.0
    search = Search(host.project, hosts, paths, all_projects, since, last)
    found = find_conversations(search)
    for problem in found.problems:
        warn(problem)
    if found.homeless:
        warn(f"left out {count(found.homeless, 'conversation')} whose folder is gone or unknown")

    history = read_history()
    scorers = _build_indexes(found.sources, history)
    if learn and scorers:
        _prepare_to_learn(scorers, history)
    conversations = _replay_with_progress(found.sources, timestamp(since))
    gains = learn_from(conversations, history) if learn else None

    findings = sum_up(conversations, host)
    lines = [*report_lines(findings), "", learning_line(gains)] if conversations else [_nothing_found(search, host)]
    report(as_json, as_facts(findings, conversations, gains), lines)


def _build_indexes(sources: list[Source], history: History) -> list[Scorer]:
    """Here, so that no two workers build the same one."""
    places = dict.fromkeys((source.host, source.folder) for source in sources)
    scorers = []
    problems = []
    for name, folder in places:
        host = agent_named(name, folder)
        scorers.append(current_scorer(host, warns=False))
        problems += problems_of(scorers[-1], history)
        problems += [problem.text for problem in read_rules(host, caches=False).problems]
    for problem in dict.fromkeys(problems):
        warn(problem)
    return scorers


def _prepare_to_learn(scorers: list[Scorer], history: History) -> None:
    if not all(scorer.library.view.learns for scorer in scorers):
        raise UserError("Learning is off (see `learn` in config.yaml), so nothing was stored. Leave out --learn.")
    for problem in [history.problem, *(scorer.memory.learnt.problem for scorer in scorers)]:
        if problem:
            raise UserError(f"{problem} Nothing was stored.")
    if history.needs_key:
        history.update()


def _replay_with_progress(sources: list[Source], since: str) -> list[Replayed]:
    replayed = replay_all(sources, since)
    hidden = not sources or not sys.stderr.isatty()
    with click.progressbar(replayed, len(sources), label="Replaying", file=sys.stderr, hidden=hidden) as bar:
        conversations = list(bar)
    for conversation in conversations:
        if conversation.problem:
            warn(conversation.problem)
    return without_repeats(conversations)


def _nothing_found(search: Search, host: Host) -> str:
    period = " in that time" if search.since else ""
    if search.paths or search.all_projects:
        return f"Found no message of yours{period}."
    return f"Found no message of yours for {with_tilde(host.root)}{period}. sm replay --all looks in every project."
