"""`sm forget`."""

import click

from router.commands.common import current_library, host_option, json_option, report, skill_names
from router.hosts.host import Host
from router.learning import learnt
from router.learning.memory import expire_backgrounds
from router.text import count


@click.command()
@click.argument("name", required=False, shell_complete=skill_names)
@host_option
@json_option
def forget(name: str | None, host: Host, as_json: bool) -> None:
    """Clear the terms learnt from use, for one skill or for all, in every project.

    Example: sm forget slide-deck
    """
    if name is not None and name not in learnt.skills_learnt():
        name = current_library(host).require(name).name
    terms = learnt.forget(name)
    if name is None:
        expire_backgrounds(seconds=0)
    report(as_json, {"skill": name, "forgotten": terms}, [f"Forgot {count(terms, 'learnt term')}."])
