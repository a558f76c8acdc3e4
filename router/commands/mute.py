"""`sm mute`."""

import click

from router.commands.common import current_library, host_option, json_option, report, skill_names
from router.hosts.host import Host
from router.learning import mutes


@click.command()
@click.argument("names", metavar="[NAME|PATTERN]...", nargs=-1, shell_complete=skill_names)
@click.option("--project", is_flag=True, help="For the whole team, in the repository's .skill-matcher folder.")
@host_option
@json_option
def mute(names: tuple[str, ...], project: bool, host: Host, as_json: bool) -> None:
    """Never name these skills. A pattern also covers skills installed later. With no name, list the mutes.

    Example: sm mute slide-deck 'payments:*'
    """
    library = current_library(host)
    if names:
        change = mutes.change_mutes(host, library, list(names), muted=True, project=project)
        report(as_json, {"added": change.added, "project": project}, list(map(host.spelled, change.lines)))
        return
    own = [] if project else sorted(mutes.read_mutes(host, [], project=False))
    teams = library.view.team_muted
    report(as_json, {"muted": own, "muted_by_project": teams}, mutes.mute_lines(own, teams, library.names()))
