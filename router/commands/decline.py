"""`sm decline`."""

import click

from router.commands.common import json_option, report


@click.command()
@click.argument("spec", metavar="PACKAGE")
@click.option("--matched", default="", metavar="PHRASE", help="The phrase that found it.")
@json_option
def decline(spec: str, matched: str, as_json: bool) -> None:
    """Say no to a package, or to a plugin, so that it is not offered for 30 days. Installing it clears that.

    Example: sm decline owner/repo@skill --matched "helm chart"
    """
    from router.registry import declines, journal
    from router.registry.finding import normalised
    from router.registry.package import parse_name
    from router.registry.policy import Policy

    policy, phrase = Policy(), normalised(matched)
    is_plugin = "@" in spec and not set("/.:") & set(spec.partition("@")[0])
    package = None if is_plugin else parse_name(spec.strip())
    if package and not package.skill:
        raise click.UsageError("name the skill too, as owner/repo@skill")
    declines.decline(package.identity if package else spec.lower(), phrase)
    journal.record(policy, "decline", shown := str(package or spec), phrase)
    report(as_json, {"declined": shown, "days": declines.DAYS}, [f"{shown} is hidden for {declines.DAYS} days."])
