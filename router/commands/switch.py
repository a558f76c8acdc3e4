"""`sm on` and `sm off`."""

import click

from router.commands.common import agent_option, json_option, report
from router.hosts.agent import Agent
from router.setup import block


@click.command()
@agent_option
@json_option
def on(host: Agent, as_json: bool) -> None:
    """Resume routing, in every host.

    Example: sm on
    """
    _switch("on", host, as_json)


@click.command()
@agent_option
@json_option
def off(host: Agent, as_json: bool) -> None:
    """Stop routing, in every host. /sm DESCRIPTION still works.

    Example: sm off
    """
    _switch("off", host, as_json)


def _switch(state: str, host: Agent, as_json: bool) -> None:
    paths = block.switch(host, state == "on")
    report(
        as_json,
        {"routing": state, "flag_file": paths[0], "flag_files": paths},
        [f"Skill routing is {state} (flag in {', '.join(paths)})."],
    )
