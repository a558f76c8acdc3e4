"""The features of a text, and the linear classifiers that training/jobs.py has fitted on them with scikit-learn."""

import os
from itertools import pairwise
from math import exp, sqrt

from router.jobs import Chances
from router.language.terms import key_of, stands_alone, stem_or_word
from router.storage.cache import Memo
from router.storage.tables import Tables, open_tables
from router.system.paths import joinpath

MOST_REMEMBERED = 10_000
_PLUS_128 = bytes([*range(128, 256), *range(128)])  # Makes a signed byte unsigned.
FRAGMENT = 4


class Classifier:
    """Each feature has a row of one-byte weights, one for each label, with its TF-IDF weight multiplied in."""

    def __init__(self, tables: Tables) -> None:
        self.path = tables.path
        self.labels = str(tables.array("labels"), "ascii").split()
        self._weights, self._squares = tables.array("weights"), tables.array("squares")
        self._biases, self._step = tables.array("biases"), tables.array("step")[0]
        self._rows: dict[str, int] = Memo(lambda feature: tables.position("keys", key_of(feature)), MOST_REMEMBERED)

    def chances(self, features: set[str]) -> Chances:
        """Each label is judged on its own, since a text may have several."""
        rows = [row for row in map(self._rows.__getitem__, features) if row >= 0]
        width = len(self.labels)
        matrix = b"".join([self._weights[row * width : (row + 1) * width] for row in rows]).translate(_PLUS_128)
        totals = [sum(matrix[column::width]) - 128 * len(rows) for column in range(width)]
        scale = self._step / (sqrt(sum(map(self._squares.__getitem__, rows))) or 1)
        return {
            label: 1 / (1 + exp(-bias - scale * total))
            for label, bias, total in zip(self.labels, self._biases, totals, strict=True)
        }


def open_classifier(path: str) -> Classifier:
    return Classifier(open_tables(path))


def shipped(name: str) -> str:
    return joinpath(os.path.dirname(__file__), f"{name}.model")


def text_features(words: list[str]) -> set[str]:
    """Words, pairs of neighbours in their order, and fragments of words, which survive typos and endings."""
    stems = [stem_or_word(word) for word in words]
    features = {f"word:{stem}" for stem in stems}
    # "Merged the PR" reports what "merge the PR" asks for.
    features.update([f"form:{word}" for word, stem in zip(words, stems, strict=True) if stem not in (word, "0")])
    features.update([f"pair:{first} {second}" for first, second in pairwise(["^", *stems, "$"])])
    triples = zip(stems, stems[1:], stems[2:], strict=False)
    features.update(
        [f"pair:{first} {second} {third}" for first, second, third in triples if stands_alone(second[0])]
    )
    for marked in {f"<{word[:20]}>" for word in words if len(word) >= FRAGMENT}:
        features.update([f"fragment:{marked[at : at + FRAGMENT]}" for at in range(len(marked) - FRAGMENT + 1)])
    return features


def bag(kind: str, words: list[str]) -> set[str]:
    return {f"{kind}:{stem_or_word(word)}" for word in words}
