"""Fits router/scoring/recurrence_weights.py, and measures the offer of a new skill: python -m training.repeats EVAL

repeats.json is fitted, with half of the real turns. repeats_check.json and the other half are never fitted.
"""

import json
import os
import random
import sys
import tempfile
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from router.hosts.roots import Roots
from router.index.cache import open_without_writing
from router.index.library import Library
from router.language.request import Request
from router.language.rules import reason_for_silence
from router.scoring import recurrence, recurrence_weights
from router.scoring.query import Context, Query
from router.scoring.recurrence import WINDOW, Task
from training.phrasing import fit_phrasing
from training.suites import read_suites
from training.weights_file import write_weights

# By kind: only "repeated" deserves an offer.
Conversations = dict[str, list[list[str]]]
# How much a triple counts. A repeated conversation has four, and the others may have dozens.
SHARES = {"repeated": 0.33, "single": 0.3, "mixed": 0.5, "turns": 0.3}
MIXED_LENGTH = 10


def read_conversations(name: str) -> Conversations:
    """Adds conversations of tasks that are all different, by taking one message from each of several kinds."""
    cases = json.loads(Path(__file__).with_name(name).read_bytes())
    found = {kind: [case["messages"] for case in cases[kind]] for kind in cases if kind != "note"}
    draw = random.Random(0)
    mixed = [[draw.choice(one) for one in draw.sample(found["repeated"], MIXED_LENGTH)] for _ in found["repeated"]]
    return found | {"mixed": mixed}


def tasks_in(messages: list[str], library: Library, newness: dict[str, float] | None = None) -> list[Task]:
    tasks = []
    for message in messages:
        if not reason_for_silence(request := Request(message)) and not recurrence.is_correction(request):
            tasks.append(task := recurrence.task_of(request, Query(request, Context(), library), str))
            task.manner |= {"newness": newness[message]} if newness else {}
    return tasks


def fit(conversations: Conversations, library: Library) -> None:
    is_new = {
        message: (kind == "repeated" or (kind == "single" and not at), 1.0)
        for kind in ("turns", "single", "repeated")
        for messages in conversations[kind]
        for at, message in enumerate(messages)
    }
    recurrence_weights.NEWNESS, held_out_newness = fit_phrasing(is_new)
    triples = []
    for kind, found in conversations.items():
        for tasks in (tasks_in(messages, library, held_out_newness) for messages in found):
            for at, task in enumerate(tasks):
                earlier = tasks[:at][-WINDOW:]
                triples += [
                    (recurrence.evidence(earlier[first], earlier[second], task), kind == "repeated", SHARES[kind])
                    for first, second in recurrence.candidates(earlier, task)
                ]
    rows, labels, shares = zip(*triples, strict=True)
    model = LogisticRegression(C=10, fit_intercept=False, max_iter=5000)
    model.fit([list(row.values()) for row in rows], labels, sample_weight=shares)
    recurrence_weights.TRIPLE = {name: round(float(w), 2) for name, w in zip(rows[0], model.coef_[0], strict=True)}


def offers(tasks: list[Task]) -> int:
    """An upper bound: the hook also skips what a skill covers, and offers once in a conversation."""
    earlier: list[Task] = []
    made = 0
    for task in tasks:
        positions = recurrence.two_alike(earlier, task)
        made += bool(positions)
        earlier = [t for at, t in enumerate(earlier) if at not in positions] if positions else [*earlier, task]
        earlier = earlier[-WINDOW:]
    return made


def report(title: str, conversations: Conversations, library: Library) -> None:
    print(title)
    for kind, found in {"by the third": [one[:3] for one in conversations["repeated"]], **conversations}.items():
        made = [offers(tasks_in(messages, library)) for messages in found]
        if kind == "turns":
            print(f"  {kind}: {sum(made)} offers in {sum(map(len, found))} messages")
        else:
            print(f"  {kind}: an offer in {sum(map(bool, made))} of {len(found)} conversations")


def main(folder: Path) -> None:
    suites = read_suites(folder).values()
    turns = [[case["message"] for case in suite["cases"] if case["kind"] == "turn"] for suite in suites]
    # Suites share their turns, so they are split by text.
    half = set(list(dict.fromkeys(message for one in turns for message in one))[::2])
    fitted_turns, other_turns = (
        [[m for m in one if (m in half) == side] for one in turns] for side in (True, False)
    )
    with tempfile.TemporaryDirectory() as os.environ["SM_HOME"]:
        library = open_without_writing(Roots([]))
    fitted = read_conversations("repeats.json") | {"turns": fitted_turns}
    fit(fitted, library)
    path, triple, newness = Path(recurrence_weights.__file__), recurrence_weights.TRIPLE, recurrence_weights.NEWNESS
    write_weights(path, "training/repeats.py", TRIPLE=triple, NEWNESS=newness)
    report("Fitted", fitted, library)
    report("Never fitted", read_conversations("repeats_check.json") | {"turns": other_turns}, library)
    total = sum(offers(tasks_in(one, library)) for one in turns)
    print(f"All real turns: {total} offers in {sum(map(len, turns))} messages")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
