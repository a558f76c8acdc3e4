"""`sm read` and `sm skill`."""

import sys

import click

from router.commands.common import host_options, json_option, report, skill_names, trusted_listing
from router.hosts.host import Host


@click.command()
@click.argument("name", shell_complete=skill_names)
@host_options
@json_option
def read(name: str, host: Host, as_json: bool) -> None:
    """Print a skill's whole file.

    Example: sm read slide-deck
    """
    listing = trusted_listing(host)
    _print(listing.read(name), vars(listing.require(name)), as_json)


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
    _print(listing.invoke(name, " ".join(arguments)), vars(listing.require(name)), as_json)


def _print(text: str, facts: dict[str, object], as_json: bool) -> None:
    if as_json or sys.stdout.isatty():
        report(as_json, facts | {"text": text}, [text.removesuffix("\n")])
    else:
        print(text.removesuffix("\n"))  # A program gets it as written.
