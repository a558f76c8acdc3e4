"""Applies a linear classifier that training/jobs.py has fitted with scikit-learn, by lookup and addition."""

import os
from math import exp, sqrt

from router.jobs.kinds import Chances
from router.language.terms import key_of
from router.storage.cache import Memo
from router.storage.tables import Tables, open_tables
from router.system.paths import joinpath

MOST_REMEMBERED = 10_000
_PLUS_128 = bytes([*range(128, 256), *range(128)])  # Makes a signed byte unsigned.


class Classifier:
    """Each feature has a row of one-byte weights, one for each label, with its TF-IDF weight multiplied in.

    A row is read as one large integer with four bytes to a label, so that one addition serves all the labels.
    """

    def __init__(self, tables: Tables) -> None:
        self.path = tables.path
        self.labels = str(tables.array("labels"), "ascii").split()
        self._tables = tables
        self._weights, self._squares = tables.array("weights"), tables.array("squares")
        self._biases, self._step = tables.array("biases"), tables.array("step")[0]
        self._rows: dict[str, tuple[int, float] | None] = Memo(self._row_of, MOST_REMEMBERED)

    def chances(self, features: set[str]) -> Chances:
        """Each label is judged on its own, since a text may have several."""
        found = list(filter(None, map(self._rows.__getitem__, features)))
        totals = memoryview(sum([row for row, _ in found]).to_bytes(4 * len(self.labels), "little")).cast("I")
        scale = self._step / (sqrt(sum([square for _, square in found])) or 1)
        added = 128 * len(found)
        return {
            label: 1 / (1 + exp(-bias - scale * (total - added)))
            for label, bias, total in zip(self.labels, self._biases, totals, strict=True)
        }

    def _row_of(self, feature: str) -> tuple[int, float] | None:
        """With the square of the feature's TF-IDF weight."""
        at = self._tables.position("keys", key_of(feature))
        if at < 0:
            return None
        width = len(self.labels)
        spread = bytearray(4 * width)
        spread[::4] = bytes(self._weights[at * width : (at + 1) * width]).translate(_PLUS_128)
        return int.from_bytes(spread, "little"), self._squares[at]


def open_classifier(path: str) -> Classifier:
    return Classifier(open_tables(path))


def shipped(name: str) -> str:
    return joinpath(os.path.dirname(__file__), f"{name}.model")
