"""Fits router/scoring/recurrence.json, and measures the offer of a new skill: python -m training.repeats EVAL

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
from router.index.build.builder import build_in_memory
from router.index.library import Library
from router.language.never_activate import silence_rule_for
from router.language.request import Request
from router.scoring import recurrence
from router.scoring.query import plain_query
from router.scoring.recurrence import WINDOW, Task
from training.phrasing import fit_phrasing
from training.suites import read_suites
from training.weights_file import PACKAGE, write_weights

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
        if not silence_rule_for(request := Request(message)) and not recurrence.is_correction(request):
            tasks.append(task := recurrence.task_of(request, plain_query(request, library), str))
            task.wording |= {"newness": newness[message]} if newness else {}
    return tasks


def fit(conversations: Conversations, library: Library) -> None:
    is_new = {
        message: (kind == "repeated" or (kind == "single" and not at), 1.0)
        for kind in ("turns", "single", "repeated")
        for messages in conversations[kind]
        for at, message in enumerate(messages)
    }
    recurrence.FITTED["newness"], held_out_newness = fit_phrasing(is_new)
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
    recurrence.FITTED["triple"] = {
        name: round(float(w), 2) for name, w in zip(rows[0], model.coef_[0], strict=True)
    }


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
        library = build_in_memory(Roots([]))
    fitted = read_conversations("repeats.json") | {"turns": fitted_turns}
    fit(fitted, library)
    path, triple, newness = (
        PACKAGE / "scoring/recurrence.json",
        recurrence.FITTED["triple"],
        recurrence.FITTED["newness"],
    )
    write_weights(path, "training/repeats.py", triple=triple, newness=newness)
    report("Fitted", fitted, library)
    report("Never fitted", read_conversations("repeats_check.json") | {"turns": other_turns}, library)
    total = sum(offers(tasks_in(one, library)) for one in turns)
    print(f"All real turns: {total} offers in {sum(map(len, turns))} messages")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
