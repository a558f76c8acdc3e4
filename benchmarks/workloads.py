"""What is timed, and the limit for each."""

import functools
import json
import os
import random
import shutil
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.installation import SM, Installation
from benchmarks.libraries import made_up_skills, with_typo
from router.catalog.skill import parse_skill
from router.session.listed_skills import BUNDLED
from router.text import timestamp

WARM_LIMITS = {100: 1.8, 1_000: 1.8, 10_000: 1.9}
BUILD_LIMITS = {100: 6, 1_000: 6, 10_000: 30}
TURNS_IN_A_CONVERSATION = 20
CHAT = ("thanks, that works", "hi there", "ok cool", "haha nice one")
LOG_LINE = "2027-01-01 10:00:01 ERROR worker-3 request 8f2a failed after 3 retries: connection reset\n"


@dataclass
class Figure:
    work: str
    skills: int
    value: float
    unit: str
    limit: float
    is_budget: bool = False  # Users would feel a miss, whatever the machine.

    def __str__(self) -> str:
        verdict = "" if self.value <= self.limit else "  MISSED"
        return f"{self.work:44}{self.skills:7,}{self.value:9.2f} {self.unit:8}at most {self.limit:g}{verdict}"


def measure(installed: Installation, size: int, messages: list[str], runs: int) -> Iterator[Figure]:
    def ratio(work: str, limit: float, run: Callable[[int], float]) -> Figure:
        return Figure(work, size, installed.paired(run, max(5, runs // 3)).ratio, "x floor", limit)

    def message(number: int) -> str:
        return messages[number % len(messages)]

    yield Figure("Full build", size, installed.init(), "s", BUILD_LIMITS[size])
    warm, limit = installed.paired(lambda n: installed.say(message(n)), runs), WARM_LIMITS[size]
    if not installed.routed:
        raise SystemExit("No message was routed, so the times mean nothing.")
    yield Figure("First message", size, warm.ratio, "x floor", limit)
    yield Figure("First message, 95 in 100", size, warm.slow_ratio, "x floor", 2 * limit)
    yield Figure("First message, wall time", size, 1000 * warm.median, "ms", 100, is_budget=True)
    yield Figure("First message, per skill", size, 1000 * warm.median / size, "ms", 1, is_budget=True)
    yield ratio("Later message, with a transcript", limit, lambda n: _later_message(installed, message(n), n))
    yield ratio("Plain chat", 1.3, lambda n: installed.say(CHAT[n % len(CHAT)]))
    yield ratio("A typo", 3.5, lambda n: installed.say(with_typo(message(n))))
    yield Figure(
        "Hook memory", size, installed.peak_megabytes(installed.hook, installed.event(message(0))), "MB", 50
    )
    if size == 100:
        yield ratio("After a 1 MB pasted log", 4, lambda n: installed.say(LOG_LINE * 11_500 + message(n)))
        transcript = installed.home / "long.jsonl"
        transcript.write_text((turn := turn_records(message(0))) * (100_000_000 // len(turn)))
        yield ratio(
            "First look at a 100 MB transcript", 4, lambda n: installed.say(message(n), "", str(transcript))
        )
        installed.run([SM, "off"])
        yield ratio("Routing off", 1.3, lambda n: installed.say(message(n)))
        installed.run([SM, "on"])
        yield ratio("sm --help", 5, lambda _: installed.run([SM, "--help"]))
    if size <= 1_000:
        yield ratio("sm match", 5, lambda n: installed.run([SM, "match", "--", message(n)]))
        yield ratio("sm status", 5, lambda _: installed.run([SM, "status"]))
    if size == 1_000:
        yield Figure("One more message in --batch", size, 1000 * _batch_seconds(installed, messages), "ms", 2)
    if size == 10_000:
        shutil.rmtree(installed.home / ".skill-matcher/cache/views")
        yield Figure("Build memory, largest process", size, installed.peak_megabytes([SM, "init"]), "MB", 1000)


def turn_records(message: str) -> str:
    """What the host appends to a transcript for one message that leads to reading a file."""
    call = {"type": "tool_use", "id": "1", "name": "Read", "input": {"file_path": "/app/src/orders/views.py"}}
    contents = (
        ("user", message),
        ("assistant", [call]),
        ("user", [{"type": "tool_result", "content": LOG_LINE * 60}]),
    )
    return "".join(json.dumps({"type": kind, "message": {"content": content}}) + "\n" for kind, content in contents)


@functools.cache
def _bundled() -> str:
    described = zip(sorted(BUNDLED), made_up_skills(random.Random(0)), strict=False)
    return "\n".join(f"- {name}: {parse_skill(text).description}" for name, (_, text) in described)


def add_turn(installed: Installation, transcript: Path, message: str) -> None:
    """The first turn also brings the host's listing, with the bundled skills, which have no files."""
    with transcript.open("a") as file:
        if not file.tell():
            names = [*sorted(BUNDLED), *os.listdir(installed.skills)]
            listing = {"type": "skill_listing", "isInitial": True, "names": names, "content": _bundled()}
            print(json.dumps({"attachment": listing, "timestamp": timestamp(time.time())}), file=file)
        file.write(turn_records(message))


def _later_message(installed: Installation, message: str, number: int) -> float:
    session = f"conversation-{number // TURNS_IN_A_CONVERSATION}"
    transcript = installed.home / f"{session}.jsonl"
    seconds = installed.say(message, session, str(transcript))
    add_turn(installed, transcript, message)
    return seconds


def _batch_seconds(installed: Installation, messages: list[str]) -> float:
    def seconds(some: list[str]) -> float:
        lines = "".join(json.dumps({"message": message}) + "\n" for message in some).encode()
        return statistics.median(installed.run([SM, "match", "--batch"], lines) for _ in range(3))

    return (seconds(messages) - seconds(messages[:1])) / (len(messages) - 1)
