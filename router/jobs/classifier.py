"""Applies a linear classifier that training/jobs.py has fitted with scikit-learn, by lookup and addition."""

import os
from math import exp, sqrt

from router.jobs.kinds import Chances
from router.language.terms import key_of
from router.storage.tables import Tables


class Classifier(Tables):
    """Each feature has a row of one-byte weights, one for each label, with its TF-IDF weight multiplied in."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.labels = str(self.array("labels"), "ascii").split()

    def chances(self, features: set[str]) -> Chances:
        """Each label is judged on its own, since a text may have several."""
        found = [at for feature in features if (at := self.position("keys", key_of(feature))) >= 0]
        width, weights, squares = len(self.labels), self.array("weights"), self.array("squares")
        rows = memoryview(b"".join([weights[at * width : (at + 1) * width] for at in found])).cast("b")
        scale = self.array("step")[0] / (sqrt(sum([squares[at] for at in found])) or 1)
        biases = self.array("biases")
        return {
            label: 1 / (1 + exp(-biases[column] - scale * sum(rows[column::width])))
            for column, label in enumerate(self.labels)
        }


def shipped(name: str) -> str:
    return os.path.join(os.path.dirname(__file__), f"{name}.model")
