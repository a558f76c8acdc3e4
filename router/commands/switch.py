"""`sm on` and `sm off`."""

import click

from router.commands.common import json_option, report
from router.hosts.claude import flag
from router.hosts.claude.places import Places


@click.command()
@json_option
def on(as_json: bool) -> None:
    """Resume routing.

    Example: sm on
    """
    _switch("on", as_json)


@click.command()
@json_option
def off(as_json: bool) -> None:
    """Stop routing. /sm DESCRIPTION still works.

    Example: sm off
    """
    _switch("off", as_json)


def _switch(state: str, as_json: bool) -> None:
    path = flag.switch(Places(), state == "on")
    report(as_json, {"routing": state, "flag_file": path}, [f"Skill routing is {state} (flag in {path})."])
