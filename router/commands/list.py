"""`sm list`."""

import shutil

import click

from router.commands.common import host_options, json_option, report, trusted_listing, warn
from router.hosts.host import Host


@click.command("list")
@click.option("--index", is_flag=True, help="Print `- name: description` lines, for a model's prompt.")
@host_options
@json_option
def list_skills(index: bool, host: Host, as_json: bool) -> None:
    """Show the installed skills, where they live, and those that cannot load.

    Example: sm list --root ./skills --index
    """
    from router.catalog.catalogue import Listing
    from router.catalog.report import listing_lines

    listing = trusted_listing(host) if index else Listing(host)
    if as_json:
        skills = [vars(skill) for skill in listing if skill.model_invocable or not index]
        report(
            True, {"skills": skills, "broken": list(map(vars, listing.broken)), "held_back": listing.held_back}, []
        )
    elif index:
        click.echo(text := listing.index(), nl=bool(text))
        if listing.broken:
            warn(f"{len(listing.broken):,} broken; sm list says why.")
    else:
        report(False, {}, listing_lines(listing, shutil.get_terminal_size((120, 0)).columns))
