"""`sm remove`."""

import os
from contextlib import suppress

import click

from router.commands.common import host_option, json_option, report, skill_names, warn
from router.errors import UserError
from router.hosts.host import Host
from router.registry import journal
from router.registry.install.inventory import installed_named, read_inventory
from router.registry.install.placing import take_out
from router.registry.install.recovery import recover_interrupted
from router.registry.policy import read_policy


@click.command()
@click.argument("name", shell_complete=skill_names)
@click.option("--project", is_flag=True, help="The one in this project, not the user's.")
@click.option("--force", is_flag=True, help="Remove it although you have edited its files.")
@host_option
@json_option
def remove(name: str, project: bool, force: bool, host: Host, as_json: bool) -> None:
    """Remove a skill that sm installed. Files that you added to it stay.

    Example: sm remove pdf
    """
    recover_interrupted()
    inventory = read_inventory(host)
    for warning in inventory.warnings:
        warn(warning)
    installed = installed_named(name, inventory, host, project)
    is_left = take_out(installed, force)
    with suppress(UserError):  # A damaged policy stops installs, not removals.
        journal.record(read_policy(), "remove", str(installed.package))
    lines = [f"Removed {installed.name} from {os.path.dirname(installed.folder)}"]
    if installed.shared_in:
        lines.append("Commit the change in .skill-matcher to remove it from the project's lock for everybody.")
    if is_left:
        lines.append(f"What sm did not install is still in {installed.folder}")
    report(as_json, {"removed": installed.name, "path": installed.folder, "left": is_left}, lines)
