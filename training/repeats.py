"""Fits and measures the weights in router/scoring/recurrence.py: python -m training.repeats EVAL

Each half of the conversations is scored by weights fitted on the other. The weights printed are fitted on both.
"""

import itertools
import json
import os
import sys
import tempfile
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from router.hosts.roots import Roots
from router.index.cache import open_without_writing
from router.index.library import Library
from router.language.request import Request
from router.language.rules import reason_for_silence
from router.scoring import recurrence
from router.scoring.query import Context, Query
from router.scoring.recurrence import WINDOW, Task
from training.suites import read_suites

Conversations = dict[str, list[list[Task]]]


def tasks_in(messages: list[str], library: Library) -> list[Task]:
    requests = [r for r in map(Request, messages) if not reason_for_silence(r) and not recurrence.is_correction(r)]
    return [recurrence.task_of(request, Query(request, Context(), library), str) for request in requests]


def fit(conversations: Conversations) -> dict[str, float]:
    pairs = [
        (recurrence.evidence(tasks[first], tasks[second]), kind == "repeated", 0.1 if kind == "turns" else 1)
        for kind, found in conversations.items()
        for tasks in found
        for first, second in itertools.combinations(range(len(tasks)), 2)
        if second - first <= WINDOW
    ]
    model = LogisticRegression(C=3, fit_intercept=False, max_iter=1000)
    rows, labels, weights = zip(*pairs, strict=True)
    model.fit([list(row.values()) for row in rows], labels, sample_weight=weights)
    return {name: round(float(weight), 2) for name, weight in zip(rows[0], model.coef_[0], strict=True)}


def offers(tasks: list[Task]) -> int:
    """An upper bound: the hook also skips what a skill covers, and what it has offered before."""
    earlier: list[Task] = []
    made = 0
    for task in tasks:
        positions = recurrence.two_alike(earlier, task)
        made += bool(positions)
        earlier = [t for at, t in enumerate(earlier) if at not in positions] if positions else [*earlier, task]
        earlier = earlier[-WINDOW:]
    return made


def main(folder: Path) -> None:
    cases = json.loads(Path(__file__).with_name("repeats.json").read_bytes())
    turns = [
        [c["message"] for c in suite["cases"] if c["kind"] == "turn"] for suite in read_suites(folder).values()
    ]
    messages = {kind: [case["messages"] for case in cases[kind]] for kind in ("repeated", "single")}
    messages["turns"] = list(filter(None, turns))
    with tempfile.TemporaryDirectory() as os.environ["SM_HOME"]:
        library = open_without_writing(Roots([]))
    conversations = {kind: [tasks_in(one, library) for one in found] for kind, found in messages.items()}
    third = [tasks_in(one[:3], library) for one in messages["repeated"]]
    totals = dict.fromkeys(["by the third", *conversations], 0)
    for half in (0, 1):
        recurrence.WEIGHTS = fit({kind: found[1 - half :: 2] for kind, found in conversations.items()})
        for kind, found in {"by the third": third, **conversations}.items():
            totals[kind] += sum(map(offers, found[half::2]))
    print(f"Repeated: {totals['by the third']} of {len(third)} by the third, {totals['repeated']} by the fourth")
    print(f"Nothing repeated: {totals['single']} offers in {len(messages['single'])} conversations")
    print(f"Real turns: {totals['turns']} offers in {sum(map(len, turns))}")
    print(f"WEIGHTS = {fit(conversations)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
