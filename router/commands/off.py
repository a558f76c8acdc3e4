"""`sm off`."""

import click

from router.commands.common import agent_option, json_option, report
from router.hosts.host import Agent
from router.setup.switching import switch


@click.command()
@agent_option
@json_option
def off(host: Agent, as_json: bool) -> None:
    """Stop routing, in every host. /sm DESCRIPTION still works.

    Example: sm off
    """
    paths = switch(host, on=False)
    facts = {"routing": "off", "flag_file": paths[0], "flag_files": paths}
    report(as_json, facts, [f"Skill routing is off (flag in {', '.join(paths)})."])
