"""Times `sm replay` on made-up conversations. Run it with `python -m benchmarks.replay`."""

import argparse
import json
import os
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.installation import SM, Installation
from benchmarks.libraries import real_skills, write_library
from benchmarks.workloads import CHAT, LOG_LINE, Figure
from router.text import timestamp

CONVERSATIONS, MESSAGES, LIMIT_SECONDS = 500, 20, 30
CALLS_PER_MESSAGE = 3
FOLLOW_UPS = (
    "the second one still fails with the same error",
    "move that into its own function and add a test for it",
    "why did you change the default timeout there?",
    "no, keep the old name and only update the callers",
)


def measure_replay(
    installed: Installation, size: int, messages: list[str], conversations: int = CONVERSATIONS
) -> Iterator[Figure]:
    """Four messages in five are scored, and each is followed by about 25 KB of tool output."""
    chance = random.Random(size)
    skills = sorted(folder.name for folder in installed.skills.iterdir())
    folder = installed.home / ".claude/projects/project"
    folder.mkdir(parents=True)
    for number in range(conversations):
        records = _conversation(messages, skills, chance)
        stamped = (
            record | {"cwd": str(installed.project), "timestamp": timestamp(time.time() - chance.uniform(0, 1e6))}
            for record in records
        )
        (folder / f"{number}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in stamped))
    installed.run([SM, "match", "build the index"])
    for options in ([], ["--learn"]):
        work = " ".join(["sm replay", *options]) + f", {conversations} conversations"
        before = _processor_seconds()
        yield Figure(work, size, installed.run([SM, "replay", *options]), "s", LIMIT_SECONDS)
        yield Figure("  processor time", size, _processor_seconds() - before, "s", 2 * LIMIT_SECONDS)


def _processor_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _conversation(messages: list[str], skills: list[str], chance: random.Random) -> Iterator[dict[str, object]]:
    for turn in range(MESSAGES):
        [kind] = chance.choices([messages, FOLLOW_UPS, CHAT], weights=[2, 2, 1])
        yield _record("user", chance.choice(kind))
        if chance.random() < 0.05:
            yield _call(f"skill-{turn}", "Skill", {"skill": chance.choice(skills)})
        for call in range(CALLS_PER_MESSAGE):
            yield _call(f"{turn}-{call}", "Read", {"file_path": f"src/{chance.choice(skills)}.py"})
            yield _record("user", [{"type": "tool_result", "content": LOG_LINE * 90, "is_error": False}])
        yield _record("assistant", [{"type": "text", "text": "That is done, and the tests pass."}])


def _call(call_id: str, tool: str, given: dict[str, str]) -> dict[str, object]:
    return _record("assistant", [{"type": "tool_use", "id": call_id, "name": tool, "input": given}])


def _record(role: str, content: object) -> dict[str, object]:
    return {"type": role, "message": {"role": role, "content": content}}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.replay", description=__doc__)
    parser.add_argument("--skills", type=Path, help="real skills: a folder, or a .jsonl.gz of {name, text}")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10, 1_000])
    parser.add_argument("--conversations", type=int, default=CONVERSATIONS)
    arguments = parser.parse_args()
    real = real_skills(arguments.skills) if arguments.skills else []
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
            installed = Installation(Path(home))
            messages = write_library(installed.skills, size, real, random.Random(size))
            for figure in measure_replay(installed, size, messages, arguments.conversations):
                print(figure, flush=True)


if __name__ == "__main__":
    main()
