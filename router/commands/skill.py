"""`sm skill`."""

import click

from router.commands.common import host_options, json_option, skill_names
from router.commands.common_listing import trusted_listing
from router.commands.read import print_text
from router.hosts.host import Host


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("name", shell_complete=skill_names)
@click.argument("arguments", metavar="[ARGS]...", nargs=-1, type=click.UNPROCESSED)
@host_options
@json_option
def skill(name: str, arguments: tuple[str, ...], host: Host, as_json: bool) -> None:
    """Print a skill as a user's turn: its body, a blank line, and the arguments.

    Example: sm skill slide-deck notes.md for the board
    """
    listing = trusted_listing(host)
    print_text(listing.invoke(name, " ".join(arguments)), listing.require(name), as_json)
