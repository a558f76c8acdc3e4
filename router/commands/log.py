"""`sm log`."""

from collections import Counter

import click

from router.commands.common import json_option, report
from router.registry import journal
from router.registry.policy import read_policy
from router.registry.wording import one_line
from router.storage.json_values import text
from router.text import quoted


@click.command()
@click.option("-n", "--number", type=click.IntRange(1), default=20, help="How many of the latest entries [20].")
@click.option("--stats", is_flag=True, help="Count them instead.")
@json_option
def log(number: int, stats: bool, as_json: bool) -> None:
    """Show the finds, questions and answers.

    Example: sm log -n 5
    """
    policy = read_policy()
    logged = journal.entries(policy)
    if stats:
        _report_stats(logged, policy.retention_days, as_json)
        return
    latest = logged[-number:]
    report(as_json, {"entries": latest}, [_line(entry) for entry in latest] or ["Nothing is logged yet."])


def _line(entry: dict[str, object]) -> str:
    at, event, pkg, phrase, outcome = (text(entry.get(key)) for key in ("ts", "event", "pkg", "phrase", "outcome"))
    parts = [f"{at[:10]} {at[11:16]}Z", f"{event:8}"]
    if phrase:
        parts.append(quoted(phrase))
    if pkg:
        parts.append(pkg)
    if outcome:
        parts.append(f"({outcome})")
    return one_line(" ".join(parts))


def _report_stats(logged: list[dict[str, object]], days: int, as_json: bool) -> None:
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
    if outcomes:
        by_outcome = ", ".join(f"{number:,} {outcome}" for outcome, number in outcomes.most_common())
        lines.append(f"Finds came to: {by_outcome}")
    report(as_json, {**totals, "find_outcomes": outcomes}, lines)
