"""Applies a linear classifier that training/jobs.py has fitted with scikit-learn, by lookup and addition."""

import os
from bisect import bisect_left
from math import exp, sqrt

from router.jobs.kinds import Chances
from router.language.terms import key_of
from router.storage.cache import Memo
from router.storage.tables import Tables, open_tables
from router.system.paths import joinpath

MOST_REMEMBERED = 10_000
# Makes a signed byte unsigned, since plain bytes are much the quickest to add up.
_PLUS_128 = bytes([*range(128, 256), *range(128)])


class Classifier:
    """Each feature has a row of one-byte weights, one for each label, with its TF-IDF weight multiplied in."""

    def __init__(self, tables: Tables) -> None:
        self.path = tables.path
        self.labels = str(tables.array("labels"), "ascii").split()
        self._tables = tables
        self._keys = tables.array("keys")
        self._rows: dict[str, int | None] = Memo(self._row_of, MOST_REMEMBERED)

    def chances(self, features: set[str]) -> Chances:
        """Each label is judged on its own, since a text may have several."""
        weights, squares, biases = map(self._tables.array, ("weights", "squares", "biases"))
        found = [at for at in map(self._rows.__getitem__, features) if at is not None]
        width = len(self.labels)
        rows = b"".join([weights[at * width : (at + 1) * width] for at in found]).translate(_PLUS_128)
        added = 128 * len(found)
        scale = self._tables.array("step")[0] / (sqrt(sum([squares[at] for at in found])) or 1)
        return {
            label: 1 / (1 + exp(-biases[column] - scale * (sum(rows[column::width]) - added)))
            for column, label in enumerate(self.labels)
        }

    def _row_of(self, feature: str) -> int | None:
        key = key_of(feature)
        at = bisect_left(self._keys, key, 0, len(self._keys) - 1)
        return at if self._keys[at] == key else None


def open_classifier(path: str) -> Classifier:
    return Classifier(open_tables(path))


def shipped(name: str) -> str:
    return joinpath(os.path.dirname(__file__), f"{name}.model")
