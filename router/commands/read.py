"""`sm read`."""

import sys
from dataclasses import asdict

import click

from router.catalog.catalogue import SkillInfo
from router.commands.common import host_options, json_option, report, skill_names
from router.commands.common_listing import trusted_listing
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
    print_text(listing.read(name), listing.require(name), as_json)


def print_text(text: str, skill: SkillInfo, as_json: bool) -> None:
    if as_json or sys.stdout.isatty():
        report(as_json, asdict(skill) | {"text": text}, [text.removesuffix("\n")])
    else:
        print(text.removesuffix("\n"))  # A program gets it as written.
