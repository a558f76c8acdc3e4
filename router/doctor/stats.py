"""What fired and what came of it, counted from the hook's record, and in lines for people to read."""

import time
from collections import Counter
from dataclasses import dataclass, replace

from router.doctor.finding import named
from router.index.library import Library
from router.learning.history import read_history
from router.learning.stats import read_events
from router.text import count

DEFAULT_DAYS = 30
MOST_SHOWN = 20
COLUMNS = ("fired", "invoked", "declined", "unprompted", "wrong", "missed")
_COLUMN_OF_EVENT = {
    "use": "fired",
    "hint": "fired",
    "forced": "fired",
    "followed": "invoked",
    "declined": "declined",
    "called": "unprompted",
    "wrong": "wrong",
    "right": "missed",
}


@dataclass(frozen=True)
class Latency:
    median: float
    p95: float


@dataclass(frozen=True)
class Stats:
    days: int
    messages: int
    latency: Latency | None  # In milliseconds; None without a message.
    skills: dict[str, dict[str, int]]  # Each skill's count in each column, the busiest skill first.
    never_used: list[str]

    def total(self, column: str) -> int:
        return sum(counts[column] for counts in self.skills.values())

    def about(self, names: list[str]) -> "Stats":
        """Only these skills. One that nothing is known of gets a row of zeros."""
        skills = {name: self.skills.get(name, dict.fromkeys(COLUMNS, 0)) for name in names}
        return replace(self, skills=skills, never_used=[name for name in self.never_used if name in skills])


def read_stats(library: Library, days: int = DEFAULT_DAYS) -> Stats:
    times = []
    counted: dict[str, Counter[str]] = {}
    for _, event, milliseconds, skill in read_events(since=time.time() - days * 86_400):
        if milliseconds:
            times.append(milliseconds)
        if skill and event in _COLUMN_OF_EVENT:
            counted.setdefault(skill, Counter())[_COLUMN_OF_EVENT[event]] += 1

    skills = {}
    for skill in sorted(counted, key=lambda name: (-counted[name].total(), name)):
        skills[skill] = {column: counted[skill][column] for column in COLUMNS}
    used = read_history().last_used
    never_used = sorted(entry.name for entry in library.entries() if entry.path and entry.name not in used)
    return Stats(days, len(times), _latency(sorted(times)), skills, never_used)


def _latency(times: list[float]) -> Latency | None:
    if not times:
        return None
    return Latency(median=times[len(times) // 2], p95=times[len(times) * 95 // 100])


def stats_lines(stats: Stats) -> list[str]:
    lines = [f"{count(stats.messages, 'message')} in the last {count(stats.days, 'day')}."]
    if latency := stats.latency:
        lines.append(f"The hook took {latency.median:.0f} ms (median); 95 in 100 within {latency.p95:.0f} ms.")
    if fired := stats.total("fired"):
        invoked = stats.total("invoked") / fired
        declined = stats.total("declined") / fired
        lines.append(
            f"A skill fired {count(fired, 'time')}; "
            f"the model then invoked it in {invoked:.0%}, and declined it in {declined:.0%}."
        )
    if stats.skills:
        lines += _table(stats.skills)
    if stats.never_used:
        lines.append(_never_used_line(stats.never_used))
    return lines


def _table(skills: dict[str, dict[str, int]]) -> list[str]:
    shown = list(skills)[:MOST_SHOWN]
    width = max(len(named(skill)) for skill in shown)
    lines = [f"  {'':{width}}  {'  '.join(COLUMNS)}"]
    for skill in shown:
        cells = [f"{skills[skill][column]:{len(column)}}" for column in COLUMNS]
        lines.append(f"  {named(skill):{width}}  {'  '.join(cells)}")
    if len(skills) > MOST_SHOWN:
        lines.append(f"  and {len(skills) - MOST_SHOWN:,} more; sm stats --json has them all")
    return lines


def _never_used_line(names: list[str]) -> str:
    line = f"Never used ({len(names):,}): {', '.join(map(named, names[:MOST_SHOWN]))}"
    if len(names) > MOST_SHOWN:
        line += f" and {len(names) - MOST_SHOWN:,} more"
    return line
