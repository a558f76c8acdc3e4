"""Times the catalogue, the tools for owners, the API and the registry."""

import json
import random
import statistics
import sys
from collections.abc import Iterator

from benchmarks.installation import SM, Installation
from benchmarks.workloads import Figure
from router.catalog.skill import parse_skill

ROWS = 44_000
API = """
import json, sys, time
from router.api import Catalogue, Router
messages, start = json.load(sys.stdin), time.perf_counter()
router = Router(Catalogue([sys.argv[1]]))
ready = time.perf_counter()
for message in messages:
    router.match(message)
print(ready - start, (time.perf_counter() - ready) / len(messages))
"""


def measure_tools(installed: Installation, size: int, messages: list[str]) -> Iterator[Figure]:
    name, limit = min(folder.name for folder in installed.skills.iterdir()), max(1, size / 4_000)
    cases = installed.home / "cases.jsonl"
    cases.write_text("".join(json.dumps({"message": message, "skill": name}) + "\n" for message in messages[:100]))
    commands = {
        "sm list": (["list"], limit),
        "sm read": (["read", name], limit),
        "sm stats": (["stats"], limit),
        "sm eval, 100 cases": (["eval", str(cases)], limit),
        "sm doctor": (["doctor"], 10 * limit),
    }
    for work, (arguments, most) in commands.items():
        seconds = statistics.median(installed.run([SM, *arguments], may_fail=True) for _ in range(3))
        yield Figure(work, size, seconds, "s", most)
    printed = installed.output([sys.executable, "-c", API, str(installed.skills)], json.dumps(messages).encode())
    ready, each = map(float, printed.split())
    yield Figure("API: a router from the cache's profiles", size, ready, "s", 5 * limit)
    yield Figure("API: one message", size, 1000 * each, "ms", 2 * limit)


def measure_registry(
    installed: Installation, size: int, skills: Iterator[tuple[str, str]], runs: int
) -> Iterator[Figure]:
    """The messages and phrases come from the rows, so nearly every one leads to a question: the slowest path."""
    rows = [
        {
            "name": name,
            "pkg": f"owner{number % 800}/skills{number // 800}@{name}",
            "description": parse_skill(text).description,
        }
        for number, (name, text) in zip(range(ROWS), skills, strict=False)
    ]
    index = installed.home / "index.json"
    index.write_text(json.dumps({"schemaVersion": 1, "skills": rows}))
    yield Figure(f"sm sync, {ROWS:,} rows", size, installed.run([SM, "sync", "--index", str(index)]), "s", 60)
    asked = [row["description"].split() for row in random.Random(0).sample(rows, runs + 2)]
    phrases = [" ".join(["the", *words[1:4]]) for words in asked]
    finding = installed.paired(lambda n: installed.run([SM, "find", "--", phrases[n]]), runs // 3)
    yield Figure("sm find", size, finding.ratio, "x floor", 6)
    tasks = [f"please {' '.join(words[:14])}" for words in asked]
    plain = installed.paired(lambda n: installed.say(tasks[n]), runs)
    installed.init("--discover")
    discovering = installed.paired(lambda n: installed.say(tasks[n]), runs)
    yield Figure("What discovery adds to a message", size, discovering.ratio - plain.ratio, "x floor", 0.5)
