"""Fits router/registry/find/weights.json, and measures the hook's questions: python -m training.offers EVAL

The public skills are the registry. offers.jsonl labels rows for the fresh suites' messages, and is fitted, with
half of the real turns and small talk as messages that deserve nothing. offers_check.json labels the questions
for the everyday suites, by a hash of the message and the package, and is never fitted. Both are model-labelled.
"""

import hashlib
import json
import os
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from router.catalog.skill import parse_skill
from router.hosts.roots import Roots
from router.index.library import Library, open_after_building
from router.language.never_activate import silence_rule_for
from router.language.request import Request
from router.learning.memory import Memory
from router.registry.find import confidence
from router.registry.find.phrase import normalised
from router.registry.find.row_index import RowIndex
from router.registry.find.row_indexing import current_row_index
from router.registry.find.search import Search, decide
from router.registry.policy import read_policy
from router.scoring.gate import OPEN_GATE
from router.scoring.match import Evidence
from router.scoring.scorer import Scorer
from training.suites import Row, read_skills, read_suites
from training.weights_file import PACKAGE, write_weights

HERE = Path(__file__).parent
Example = tuple[Evidence, bool]


def write_registry(folder: Path, path: Path) -> None:
    rows = [
        {
            "name": s["name"],
            "source": s["pack"],
            "pkg": f"{s['pack']}@{s['name']}",
            "description": parse_skill(s["text"]).description,
        }
        for s in read_skills(folder)
    ]
    path.write_text(json.dumps({"schemaVersion": 1, "skills": rows}))


def examples(row_index: RowIndex, labelled: list[Row], unwanted: list[str]) -> tuple[list[Example], list[Example]]:
    """For phrases, and for messages."""
    numbers = {row_index.row(number).pkg: number for number in range(row_index.index.size)}
    phrases, messages = [], []
    for case in labelled:
        labels = dict.fromkeys(case["deserved"], True) | dict.fromkeys(case["undeserved"], False)
        for pkg, label in labels.items():
            profile = row_index.index.profile(numbers[pkg])
            phrases.append((confidence.phrase_evidence(case["phrase"], profile, row_index.library), label))
        for found, profile in confidence.finalists(Request(case["message"]), row_index.library):
            pkg = row_index.row_of(profile).pkg
            if pkg in labels:
                messages.append((found, labels[pkg]))
    for request in filter(may_be_asked, map(Request, unwanted)):
        messages += [(found, False) for found, _ in confidence.finalists(request, row_index.library)]
    return phrases, messages


def may_be_asked(request: Request) -> bool:
    return not silence_rule_for(request)


def fit(found: list[Example]) -> dict[str, float]:
    table = DictVectorizer(sparse=False)
    rows = table.fit_transform([{name: float(value) for name, value in row.items()} for row, _ in found])
    spread = np.maximum(rows.std(axis=0), 1e-9)
    model = LogisticRegression(C=0.1, max_iter=2000).fit(rows / spread, [label for _, label in found])
    fitted = {"bias": model.intercept_[0], **dict(zip(table.feature_names_, model.coef_[0] / spread, strict=True))}
    return {name: round(float(weight), 3) for name, weight in fitted.items() if weight}


def question(message: str, row_index: RowIndex) -> str:
    request = Request(message)
    found = confidence.best_for_message(request, row_index.library) if may_be_asked(request) else []
    return next((row.pkg for _, profile in found if (row := row_index.row_of(profile)).is_described), "")


def mark(message: str, pkg: str) -> str:
    return hashlib.sha256(f"{message}\n{pkg}".encode()).hexdigest()[:12]


def report(title: str, asked: list[tuple[str, str]], labels: dict[str, bool]) -> None:
    verdicts = [labels.get(mark(message, pkg)) for message, pkg in asked if pkg]
    good = verdicts.count(True)
    print(
        f"{title}: {len(verdicts)} questions for {len(asked)} messages, {verdicts.count(None)} of them unlabelled; "
        f"{good / len(verdicts):.1%} deserved; {good / len(asked):.1%} of the messages get a deserved one"
    )


def report_phrases(wanted: list[str], check: Row, host: Roots, installed: Library, row_index: RowIndex) -> None:
    policy = read_policy()
    asked = []
    for message in wanted:
        if phrase := normalised(check["phrases"].get(mark(message, ""), "")):
            result = decide(
                Search(phrase, host, Scorer(installed, OPEN_GATE, Memory()), policy, []), row_index, is_offline=True
            )
            asked.append((message, result.verdict.pkg))
    report("sm find", asked, check["deserved"])


def messages_in(suites: Iterable[Row], kinds: tuple[str, ...]) -> list[str]:
    return [case["message"] for suite in suites for case in suite["cases"] if case["kind"] in kinds]


def main(folder: Path, home: Path) -> None:
    write_registry(folder, home / "index.json")
    host = Roots([])
    installed = open_after_building(host)
    row_index = current_row_index([str(home / "index.json")], installed)
    suites = read_suites(folder)
    unwanted = sorted(set(messages_in(suites.values(), ("turn", "chat"))))
    labelled = [json.loads(line) for line in (HERE / "offers.jsonl").read_text("utf-8").splitlines()]
    phrase, message = map(fit, examples(row_index, labelled, unwanted[::2]))
    confidence.FITTED.update(phrase=phrase, message=message)
    write_weights(PACKAGE / "registry/find/weights.json", "training/offers.py", phrase=phrase, message=message)
    check = json.loads((HERE / "offers_check.json").read_bytes())
    wanted = messages_in([suite for name, suite in suites.items() if name.startswith("everyday")], ("wanted",))
    report("The hook", [(message, question(message, row_index)) for message in wanted], check["deserved"])
    report_phrases(wanted, check, host, installed, row_index)
    for title, some in (("fitted", unwanted[::2]), ("held out", unwanted[1::2])):
        questions = sum(bool(question(message, row_index)) for message in some)
        print(f"Turns and chat, {title}: {questions} questions in {len(some)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SM_HOME"] = scratch
        main(Path(sys.argv[1]), Path(scratch))
