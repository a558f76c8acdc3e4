"""`sm unmute`."""

import click

from router.commands.common import current_library, host_option, json_option, report, skill_names
from router.hosts.host import Host
from router.learning.mutes import change_mutes


@click.command()
@click.argument("names", metavar="NAME|PATTERN...", nargs=-1, required=True, shell_complete=skill_names)
@click.option("--project", is_flag=True, help="For the whole team, in the repository's .skill-matcher folder.")
@host_option
@json_option
def unmute(names: tuple[str, ...], project: bool, host: Host, as_json: bool) -> None:
    """Let these skills be named again. A pattern lifts every mute that it matches.

    Example: sm unmute 'payments:*'
    """
    change = change_mutes(host, current_library(host), list(names), muted=False, project=project)
    report(as_json, {"removed": change.removed, "project": project}, list(map(host.spelled, change.lines)))
