"""Classifiers of turns that have not seen the source that they judge.

The curves are fitted on what these say. On its own training data the shipped model is nearly always right, and
the curves would trust it too much.
"""

from collections import Counter
from pathlib import Path

from router.jobs.classifier import open_classifier
from training.classifiers import Example, write_classifier
from training.jobs import TURNS

FOLDS = 6
# The single-message suites take their real turns from this source too.
SOURCE_OF_SUITES = "specstoryai/getspecstory"


class Folds:
    def __init__(self, turns: list[Example], scratch: Path) -> None:
        self.of_source = _balanced(Counter(turn.source for turn in turns if turn.source))
        self.classifiers = []
        for fold in range(FOLDS):
            path = str(scratch / f"turns-{fold}.model")
            write_classifier(path, [turn for turn in turns if self.of_source.get(turn.source) != fold], TURNS)
            self.classifiers.append(open_classifier(path))
        self.of_suites = self.classifiers[self.of_source[SOURCE_OF_SUITES]]


def _balanced(sizes: Counter[str]) -> dict[str, int]:
    """Gives each source, the largest first, to the fold that has the fewest turns."""
    totals, folds = [0] * FOLDS, {}
    for source, size in sizes.most_common():
        folds[source] = totals.index(min(totals))
        totals[folds[source]] += size
    return folds
