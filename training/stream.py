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

from router.index.library import Gate, Library
from router.language.request import Request
from router.learning.learnt import USE_VOTES, Learnt
from router.scoring.decision import decide, rule_against
from router.scoring.query import Context
from training.suites import Row, read_suites
from training.trials import QUIET, Workbench


class LearningGate(Gate):
    def __init__(self, learnt: Learnt) -> None:
        super().__init__()
        self.past_use = learnt

    def learnt(self, terms: list[str]) -> dict[str, dict[str, float]]:
        return self.past_use.votes(terms)


def later_error(cases: list[Row], library: Library, learnt: Learnt | None) -> float:
    """The error over the second half of the stream. No message comes twice."""
    library.gate = LearningGate(learnt) if learnt else Gate()
    mistakes: dict[bool, list[bool]] = {True: [], False: []}
    for at, case in enumerate(cases):
        request = Request(case["message"])
        decision = decide(request, Context(), library)
        is_wrong = decision.skill not in (case["expect"] or [None])
        if at >= len(cases) / 2:
            mistakes[bool(case["expect"])].append(is_wrong)
        if learnt and is_wrong and case["expect"] and not rule_against(request, decision.query.jobs, library):
            learnt.learn(learnt.hashed(decision.query.texts), case["expect"][0], USE_VOTES)
    return 100 * mean(map(mean, mistakes.values()))


def main(folder: Path) -> None:
    bench, errors = Workbench(folder), defaultdict(list)
    with tempfile.TemporaryDirectory() as os.environ["SM_HOME"]:
        for name, suite in read_suites(folder).items():
            library = bench.library([bench.profile(*skill) for skill in suite["skills"]])
            cases = list({c["message"]: c for c in suite["cases"] if c["kind"] in ("wanted", *QUIET)}.values())
            for seed in range(3):
                random.Random(seed).shuffle(cases)
                learnt = Learnt("key", f"{name} {seed}")
                errors[suite["family"]].append([later_error(cases, library, h) for h in (None, learnt)])
    for family, pairs in errors.items():
        without, learning = map(mean, zip(*pairs, strict=True))
        print(f"{family:10} error {without:.1f} without learning, {learning:.1f} with")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
