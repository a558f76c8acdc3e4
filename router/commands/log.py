"""`sm log`."""

from collections import Counter

import click

from router.commands.common import json_option, report
from router.storage.json_values import text


@click.command()
@click.option("-n", "--number", type=click.IntRange(1), default=20, help="How many of the latest entries [20].")
@click.option("--stats", is_flag=True, help="Count them instead.")
@json_option
def log(number: int, stats: bool, as_json: bool) -> None:
    """Show the finds, questions and answers.

    Example: sm log -n 5
    """
    from router.registry.journal import entries
    from router.registry.policy import Policy

    policy = Policy()
    logged = entries(policy)
    if stats:
        report(as_json, *_stats(logged, policy.retention_days))
    else:
        report(
            as_json, {"entries": logged[-number:]}, list(map(_line, logged[-number:])) or ["Nothing is logged yet."]
        )


def _line(entry: dict[str, object]) -> str:
    at, event, pkg, phrase, outcome = (text(entry.get(key)) for key in ("ts", "event", "pkg", "phrase", "outcome"))
    parts = (f"{at[:10]} {at[11:16]}Z", f"{event:8}", phrase and f'"{phrase}"', pkg, outcome and f"({outcome})")
    return " ".join(filter(None, parts))


def _stats(logged: list[dict[str, object]], days: int) -> tuple[dict[str, object], list[str]]:
    events = Counter(text(entry.get("event")) for entry in logged)
    outcomes = Counter(text(entry.get("outcome")) for entry in logged if entry.get("event") == "find")
    totals = {
        "finds": events["find"],
        "questions": events["question"] + outcomes["ask"] + outcomes["live"] + outcomes["plugin"],
        "installs": events["install"],
        "declines": events["decline"] + events["no"],
        "refusals": events["refused"] + outcomes["refused"],
        "updates": events["update"],
        "removals": events["remove"],
    }
    lines = [f"In the last {days} days:", *(f"  {name:10}{number:6,}" for name, number in totals.items())]
    by_outcome = ", ".join(f"{number:,} {outcome}" for outcome, number in outcomes.most_common())
    return {**totals, "find_outcomes": outcomes}, lines + [f"Finds came to: {by_outcome}"] * bool(outcomes)
