"""`sm stats`."""

from dataclasses import asdict

import click

from router.commands.common import current_library, host_options, json_option, report
from router.doctor.stats import COLUMNS, DEFAULT_DAYS, read_stats, stats_lines
from router.hosts.host import Host


@click.command()
@click.option(
    "--days", type=click.IntRange(1, 36_500), default=DEFAULT_DAYS, help=f"How far back to look [{DEFAULT_DAYS}]."
)
@host_options
@json_option
def stats(days: int, host: Host, as_json: bool) -> None:
    """Show what fired, what was then invoked, declined or corrected, what is never used, and the hook's latency.

    Example: sm stats --days 7
    """
    found = read_stats(current_library(host), days)
    facts = {
        "days": days,
        "messages": found.messages,
        **{column: found.total(column) for column in COLUMNS},
        "latency_ms": asdict(found.latency) if found.latency else None,
        "skills": found.skills,
        "never_used": found.never_used,
    }
    report(as_json, facts, stats_lines(found))
