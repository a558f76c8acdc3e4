"""`sm list`."""

import shutil
from dataclasses import asdict

import click

from router.catalog.catalogue import Listing
from router.catalog.report import listing_lines
from router.commands.common import host_options, json_option, report, warn
from router.commands.common_listing import trusted_listing
from router.hosts.host import Host
from router.hosts.trust import Trust


@click.command("list")
@click.option("--index", is_flag=True, help="Print `- name: description` lines, for a model's prompt.")
@host_options
@json_option
def list_skills(index: bool, host: Host, as_json: bool) -> None:
    """Show the installed skills, where they live, and those that cannot load.

    Example: sm list --root ./skills --index
    """
    listing = trusted_listing(host) if index else Listing(host, may_show=Trust(host).may_show)
    if as_json:
        facts = {
            "skills": [asdict(skill) for skill in listing if skill.model_invocable or not index],
            "broken": [asdict(broken) for broken in listing.broken],
            "held_back": listing.held_back,
        }
        report(True, facts, [])
    elif index:
        _print_index(listing)
    else:
        report(False, {}, listing_lines(listing, shutil.get_terminal_size((120, 0)).columns))


def _print_index(listing: Listing) -> None:
    if text := listing.index():
        click.echo(text)
    if listing.broken:
        warn(f"{len(listing.broken):,} broken; sm list says why.")
