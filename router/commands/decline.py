"""`sm decline`."""

import click

from router.commands.common import json_option, report
from router.registry import declines, journal
from router.registry.find.phrase import normalised
from router.registry.package import parse_name
from router.registry.policy import read_policy


@click.command()
@click.argument("spec", metavar="PACKAGE")
@click.option("--matched", default="", metavar="PHRASE", help="The phrase that found it.")
@json_option
def decline(spec: str, matched: str, as_json: bool) -> None:
    """Say no to a package, or to a plugin, so that it is not offered for 30 days. Installing it clears that.

    Example: sm decline owner/repo@skill --matched "helm chart"
    """
    policy = read_policy()
    spec = spec.strip()
    phrase = normalised(matched)
    key = declines.key_for(spec)
    if key.endswith("@"):
        raise click.UsageError("name the skill too, as owner/repo@skill")
    declines.decline(key, phrase)
    shown = spec if declines.is_plugin(spec) else str(parse_name(spec))  # As typed, it may hold a login.
    journal.record(policy, "decline", shown, phrase)
    report(as_json, {"declined": shown, "days": declines.DAYS}, [f"{shown} is hidden for {declines.DAYS} days."])
