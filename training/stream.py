"""Replays each suite as a stream, in which every missed skill is then invoked, to show what learning adds.

python -m training.stream EVAL_FOLDER
"""

import os
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from router.index.library import Library
from router.jobs.turns import read_message
from router.language.request import Request
from router.learning.learnt import USE_VOTES
from router.learning.memory import Memory
from router.scoring.decision import decide, rule_against
from router.scoring.gate import OPEN_GATE
from router.scoring.query import Context
from router.scoring.scorer import Scorer
from training.suites import Row, read_suites
from training.trials import QUIET, Workbench


def later_error(cases: list[Row], library: Library, memory: Memory) -> float:
    """The error over the second half of the stream. No message comes twice."""
    scorer, learnt = Scorer(library, OPEN_GATE, memory), memory.learnt
    mistakes: dict[bool, list[bool]] = {True: [], False: []}
    for at, case in enumerate(cases):
        message = read_message(Request(case["message"]))
        decision = decide(message, Context(), scorer)
        is_wrong = decision.skill not in (case["expect"] or [None])
        if at >= len(cases) / 2:
            mistakes[bool(case["expect"])].append(is_wrong)
        if learnt.has_key and is_wrong and case["expect"] and not rule_against(message, library):
            learnt.learn(learnt.hashed(decision.query.texts), case["expect"][0], USE_VOTES)
    return 100 * mean(map(mean, mistakes.values()))


def main(folder: Path) -> None:
    bench, errors = Workbench(folder), defaultdict(list)
    with tempfile.TemporaryDirectory() as os.environ["SM_HOME"]:
        for name, suite in read_suites(folder).items():
            library = bench.scorer([bench.profile(*skill) for skill in suite["skills"]]).library
            cases = list({c["message"]: c for c in suite["cases"] if c["kind"] in ("wanted", *QUIET)}.values())
            for seed in range(3):
                random.Random(seed).shuffle(cases)
                memories = Memory(), Memory("key", f"{name} {seed}")
                errors[suite["family"]].append([later_error(cases, library, memory) for memory in memories])
    for family, pairs in errors.items():
        without, learning = map(mean, zip(*pairs, strict=True))
        print(f"{family:10} error {without:.1f} without learning, {learning:.1f} with")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
