"""`sm stats`."""

import time
from collections import Counter

import click

from router.commands.common import current_library, host_options, json_option, report
from router.hosts.host import Host
from router.text import count

MOST_SHOWN = 20
# Each column, and the events that count in it.
_COLUMNS = {
    "fired": ("use", "hint", "forced"),
    "invoked": ("followed",),
    "unprompted": ("called",),
    "wrong": ("wrong",),
    "missed": ("right",),
}


@click.command()
@click.option("--days", type=click.IntRange(1, 36_500), default=30, help="How far back to look [30].")
@host_options
@json_option
def stats(days: int, host: Host, as_json: bool) -> None:
    """Show what fired, what was then invoked or corrected, what is never used, and the hook's latency.

    Example: sm stats --days 7
    """
    from router.learning.history import History
    from router.learning.stats import read_events

    events = read_events(time.time() - days * 86_400)
    counts = Counter((skill, event) for _, event, _, skill in events if skill)
    skills = {
        skill: {column: sum(counts[skill, kind] for kind in kinds) for column, kinds in _COLUMNS.items()}
        for skill, _ in sorted(counts)
    }
    skills = dict(sorted(skills.items(), key=lambda item: -sum(item[1].values())))
    totals = {column: sum(row[column] for row in skills.values()) for column in _COLUMNS}
    times = sorted(milliseconds for _, _, milliseconds, _ in events if milliseconds)
    latency = {"median": times[len(times) // 2], "p95": times[len(times) * 95 // 100]} if times else None
    used = History().last_used
    never_used = sorted(
        entry.name for entry in current_library(host).entries() if entry.path and entry.name not in used
    )
    lines = [f"{count(len(times), 'message')} in the last {count(days, 'day')}."]
    if latency:
        lines.append(
            f"The hook took {latency['median']:.0f} ms (median); 95 in 100 within {latency['p95']:.0f} ms."
        )
    if totals["fired"]:
        share = totals["invoked"] / totals["fired"]
        lines.append(
            f"A skill fired {count(totals['fired'], 'time')}, and the model then invoked it in {share:.0%}."
        )
    if skills:
        lines += _table(dict(list(skills.items())[:MOST_SHOWN]))
    if len(skills) > MOST_SHOWN:
        lines.append(f"  and {len(skills) - MOST_SHOWN:,} more; --json has them all")
    if never_used:
        more = f" and {len(never_used) - MOST_SHOWN:,} more" if len(never_used) > MOST_SHOWN else ""
        lines.append(f"Never used ({len(never_used):,}): {', '.join(never_used[:MOST_SHOWN])}{more}")
    facts = {"days": days, "messages": len(times), **totals, "latency_ms": latency}
    report(as_json, facts | {"skills": skills, "never_used": never_used}, lines)


def _table(skills: dict[str, dict[str, int]]) -> list[str]:
    width = max(map(len, skills))
    rows = [f"  {name:{width}}" + "".join(f"  {row[c]:{len(c)}}" for c in _COLUMNS) for name, row in skills.items()]
    return [f"  {'':{width}}  " + "  ".join(_COLUMNS), *rows]
