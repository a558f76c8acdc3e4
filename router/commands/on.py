"""`sm on`."""

import click

from router.commands.common import agent_option, json_option, report
from router.hosts.host import Agent
from router.setup.switching import switch


@click.command()
@agent_option
@json_option
def on(host: Agent, as_json: bool) -> None:
    """Resume routing, in every host.

    Example: sm on
    """
    paths = switch(host, on=True)
    facts = {"routing": "on", "flag_file": paths[0], "flag_files": paths}
    report(as_json, facts, [f"Skill routing is on (flag in {', '.join(paths)})."])
