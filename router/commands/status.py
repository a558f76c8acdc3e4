"""`sm status`."""

from dataclasses import asdict

import click

from router.commands.common import agent_option, current_scorer, json_option, report
from router.doctor.status import read_status, status_lines
from router.hosts.host import Agent


@click.command()
@agent_option
@json_option
def status(host: Agent, as_json: bool) -> None:
    """Show whether routing is on, where the hook is, and how many skills it sees.

    Example: sm status --json
    """
    found = read_status(host, current_scorer(host))
    report(as_json, asdict(found), status_lines(found, host))
