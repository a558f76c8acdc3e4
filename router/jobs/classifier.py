"""Applies a linear classifier that training/jobs.py has fitted with scikit-learn, by lookup and addition."""

import os
from bisect import bisect_left
from math import exp, sqrt

from router.jobs.kinds import Chances
from router.language.terms import key_of
from router.storage.tables import Tables, open_tables
from router.system.paths import joinpath

# Makes a signed byte unsigned, since plain bytes are much the quickest to add up.
_PLUS_128 = bytes([*range(128, 256), *range(128)])


class Classifier:
    """Each feature has a row of one-byte weights, one for each label, with its TF-IDF weight multiplied in."""

    def __init__(self, tables: Tables) -> None:
        self.path = tables.path
        self.labels = str(tables.array("labels"), "ascii").split()
        self._tables = tables

    def chances(self, features: set[str]) -> Chances:
        """Each label is judged on its own, since a text may have several."""
        keys, weights, squares, biases = map(self._tables.array, ("keys", "weights", "squares", "biases"))
        found = []
        last = len(keys) - 1
        for key in map(key_of, features):
            at = bisect_left(keys, key, 0, last)
            if keys[at] == key:
                found.append(at)
        width = len(self.labels)
        rows = b"".join([weights[at * width : (at + 1) * width] for at in found]).translate(_PLUS_128)
        added = 128 * len(found)
        scale = self._tables.array("step")[0] / (sqrt(sum([squares[at] for at in found])) or 1)
        return {
            label: 1 / (1 + exp(-biases[column] - scale * (sum(rows[column::width]) - added)))
            for column, label in enumerate(self.labels)
        }


def open_classifier(path: str) -> Classifier:
    return Classifier(open_tables(path))


def shipped(name: str) -> str:
    return joinpath(os.path.dirname(__file__), f"{name}.model")
