"""`sm trust`."""

import os

import click

from router.commands.common import json_option, report
from router.errors import UserError
from router.hosts.host import repository_of
from router.hosts.trust import folders_trusted, set_trust
from router.system.paths import realpath


@click.command()
@click.argument("folder", required=False)
@click.option("--revoke", is_flag=True, help="Take the trust back. A host's own record is left as it is.")
@click.option("--list", "show", is_flag=True, help="Show the trusted folders, and change nothing.")
@json_option
def trust(folder: str | None, revoke: bool, show: bool, as_json: bool) -> None:
    """Let the commands, the hook and the API show the text of a project's skills.

    With no FOLDER, the current repository, or else the current folder.

    Example: sm trust ~/src/shop
    """
    if show:
        folders = sorted(folders_trusted())
        report(as_json, {"folders": folders}, folders or ["No folder is trusted through sm trust."])
        return
    path = realpath(folder or repository_of(os.getcwd()) or ".")
    if revoke and path not in folders_trusted():
        raise UserError(f"{path} is not trusted through sm trust; sm trust --list shows what is.")
    if not revoke and not os.path.isdir(path):
        raise UserError(f"{path} is not a folder.")
    set_trust(path, not revoke)
    done = "No longer trusting" if revoke else "Trusted"
    report(as_json, {"folder": path, "trusted": not revoke}, [f"{done} {path}"])
