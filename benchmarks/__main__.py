"""Times the installed commands against their targets. Exits 1 if a message takes 100 ms, or 1 ms a skill."""

import argparse
import itertools
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.installation import Installation
from benchmarks.libraries import endless, real_skills, write_library
from benchmarks.server import measure_server
from benchmarks.tools import measure_registry, measure_tools
from benchmarks.workloads import WARM_LIMITS, measure


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--skills", type=Path, help="real skills: a folder, or a .jsonl.gz of {name, text}")
    parser.add_argument("--messages", type=Path, help="messages for the server, one to a line")
    parser.add_argument("--sizes", type=int, nargs="+", choices=WARM_LIMITS, default=list(WARM_LIMITS))
    parser.add_argument("--runs", type=int, default=100, help="pairs of runs for a warm message")
    parser.add_argument("--plot", type=Path, help="write a picture of time against library size here")
    parser.add_argument("--strict", action="store_true", help="exit 1 if any target is missed")
    arguments = parser.parse_args()
    real = real_skills(arguments.skills) if arguments.skills and arguments.skills.exists() else []
    if arguments.skills and not real:
        parser.error(f"no skills in {arguments.skills}")
    given = arguments.messages.read_text("utf-8").splitlines() if arguments.messages else []
    figures = []
    print(f"{'Work':44}{'Skills':>7}{'Median':>9}")
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
            installed = Installation(Path(home))
            messages = write_library(installed.skills, size, real, random.Random(size))
            parts = [measure(installed, size, messages, arguments.runs), measure_tools(installed, size, messages)]
            parts.append(measure_server(installed, size, given or messages, arguments.runs))
            if size == 100:
                parts.append(measure_registry(installed, size, endless(real, random.Random(0)), arguments.runs))
            for figure in itertools.chain(*parts):
                print(figure, flush=True)
                figures.append(figure)
    if arguments.plot:
        from benchmarks.plot import draw

        draw(figures, arguments.plot)
    sys.exit(any(figure.value > figure.limit for figure in figures if figure.is_budget or arguments.strict))


if __name__ == "__main__":
    main()
