"""Measures the installed hook and `sm match` with weights that have not seen what they are measured on.

python -m training.measure EVAL_FOLDER HELD_OUT_FOLDER

The second folder is what `python -m training.fit --held-out` wrote. The scoring is that of the first folder's own
replay.py and score.py.
"""

import importlib
import json
import random
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from router.language.terms import stands_alone
from training.suites import Row, read_conversations

JOINS = (". Also, ", "\n", ". ", " and then ")
PAIRS_PER_SUITE = 60


class HeldOut:
    def __init__(self, folder: Path, packages: Path) -> None:
        sys.path.append(str(folder))
        self.replay, self.score = map(importlib.import_module, ("replay", "score"))
        self.conversations = read_conversations(folder)
        self.suites = {path.stem: json.loads(path.read_bytes()) for path in sorted(folder.glob("suites/*.json"))}
        self._packages = packages.resolve()
        self._folds = json.loads((packages / "folds.json").read_bytes())

    def sm(self, family: str, suite: str) -> list[str]:
        package = str(self._packages / f"{family}-{self._folds[suite]}")
        return ["env", f"PYTHONPATH={package}", sys.executable, "-m", "router"]

    def replayed(self, has_judge: bool) -> list[Row]:
        def one(name: str) -> list[Row]:
            sm = self.sm("conversations", name)
            return list(self.replay.replay(self.conversations[name], lambda home: home.install(sm), has_judge))

        with ThreadPoolExecutor(2) as pool:
            return [turn for turns in pool.map(one, self.conversations) for turn in turns]

    def routed(self, name: str, cases: list[Row], taught: bool = False) -> list[Row]:
        return list(self.score.route(self.suites[name] | {"cases": cases}, self.sm("suites", name), taught))


def report_conversations(held: HeldOut) -> None:
    print(f"{'':28}{'turns':>7}" + "".join(f"{column:>11}" for column in held.replay.COLUMNS))
    turns = held.replayed(has_judge=False)
    print(held.replay.line("All", turns))
    for label, is_cjk in (("Chinese, Japanese, Korean", True), ("Other languages", False)):
        print(
            held.replay.line(label, [turn for turn in turns if any(map(stands_alone, turn["message"])) == is_cjk])
        )
    print(held.replay.line("With a judge", held.replayed(has_judge=True)))


def report_suites(held: HeldOut) -> None:
    figures, both_named = defaultdict(list), []
    for name, suite in held.suites.items():
        cases, answers = suite["cases"], held.routed(name, suite["cases"])
        figures[suite["family"]].append(held.score.figures(cases, answers))
        if "taught" in suite:
            figures["taught"].append(held.score.figures(cases, held.routed(name, cases, taught=True)))
        pairs = _pairs(cases, answers, random.Random(name))
        for pair, answer in zip(pairs, held.routed(name, pairs), strict=True):
            both_named.append({answer["skill"], *answer["also"], *answer["alternatives"]} >= pair["skills"])
    print(f"{'':30}" + "".join(f"{column:>10}" for column in held.score.COLUMNS))
    for family, rows in figures.items():
        print(held.score.line(family, held.score.average(rows)))
    print(f"Two messages sent as one: both skills named in {mean(both_named):.1%} of {len(both_named)}")


def _pairs(cases: list[Row], answers: list[Row], chance: random.Random) -> list[Row]:
    """Messages that each route rightly on their own, to different skills, joined into one."""
    routed = [
        (case["message"], answer["skill"])
        for case, answer in zip(cases, answers, strict=True)
        if case["kind"] == "wanted" and answer["skill"] in case["expect"]
    ]
    pairs = []
    for (first, one), (second, other) in (chance.sample(routed, 2) for _ in range(PAIRS_PER_SUITE)):
        if one != other:
            pairs.append({"message": first.rstrip(".") + chance.choice(JOINS) + second, "skills": {one, other}})
    return pairs


if __name__ == "__main__":
    held_out = HeldOut(Path(sys.argv[1]), Path(sys.argv[2]))
    report_conversations(held_out)
    report_suites(held_out)
