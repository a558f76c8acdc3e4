"""Times the installed hook, and exits 1 if it is over budget."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.installation import Installation
from benchmarks.libraries import real_skills, write_library


def is_within_budget(size: int, real: list[tuple[str, str]], runs: int) -> bool:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        installed = Installation(Path(home))
        messages = write_library(installed.skills, size, real, random.Random(size))
        build = installed.init()
        timing = installed.paired(lambda number: installed.say(messages[number % len(messages)]), runs)
    milliseconds = 1000 * timing.median
    print(
        f"{size:6,} skills: {milliseconds:.1f} ms a message ({milliseconds / size:.3f} ms a skill), "
        f"{timing.ratio:.2f}x the floor; {installed.routed} of {runs + 2} routed; built in {build:.1f} s"
    )
    return milliseconds < min(100, size) and installed.routed > 0


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--skills", type=Path, help="real skills: a folder, or a .jsonl.gz of {name, text}")
    parser.add_argument("--runs", type=int, default=100)
    arguments = parser.parse_args()
    real = real_skills(arguments.skills) if arguments.skills else []
    results = [is_within_budget(size, real, arguments.runs) for size in (100, 1_000)]
    print("Budget: under 100 ms a message, and under 1 ms a skill:", "met" if all(results) else "MISSED")
    sys.exit(not all(results))


main()
