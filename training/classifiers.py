"""Fits a text classifier with scikit-learn, and writes the file that router/jobs/classifier.py reads."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, diags
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from router.index.build.tables import write_tables
from router.language.terms import key_of

# A feature that only real conversations have is kept if this many sources share it: no project's private
# vocabulary, and no person's name, is shipped.
FEWEST_SOURCES = 3
Array = NDArray[Any]


@dataclass
class Example:
    features: set[str]
    labels: list[str]
    source: str = ""  # Empty for what was written for this project.
    weight: float = 1.0


@dataclass
class Recipe:
    labels: list[str]
    strength: float  # scikit-learn's C.
    kinds: dict[str, float]  # The weight of each kind of feature, where it is not 1.


def write_classifier(path: str, examples: list[Example], recipe: Recipe) -> None:
    vectorizer = CountVectorizer(analyzer=list, vocabulary=_vocabulary(examples), dtype=np.float32)
    present = vectorizer.transform(example.features for example in examples)
    names = vectorizer.get_feature_names_out()
    kinds = [recipe.kinds.get(name.partition(":")[0], 1) for name in names]
    values = TfidfTransformer().fit(present).idf_ ** 0.8 * kinds
    matrix = normalize(present @ diags(values))
    shares = np.array([example.weight for example in examples])
    targets = [np.array([label in example.labels for example in examples]) for label in recipe.labels]
    fitted = Parallel(-1, max_nbytes=None)(delayed(_fit_label)(matrix, t, shares, recipe.strength) for t in targets)
    weights = np.column_stack([model.coef_[0] for model in fitted]) * values[:, None]
    step = np.abs(weights).max() / 127
    keys, kept = np.unique([key_of(name) for name in names], return_index=True)
    write_tables(
        path,
        {
            "labels": np.frombuffer(" ".join(recipe.labels).encode(), np.uint8),
            "biases": np.array([model.intercept_[0] for model in fitted]),
            "step": np.array([step]),
            "keys": keys.astype(np.uint32),
            "squares": (values[kept] ** 2).astype(np.float32),
            "weights": np.round(weights[kept] / step).astype(np.int8),
        },
    )


def _vocabulary(examples: list[Example]) -> list[str]:
    counts = Counter(feature for example in examples for feature in example.features)
    sources = defaultdict(set)
    for example in examples:
        for feature in example.features:
            sources[feature].add(example.source)
    shared = (feature for feature, seen in sources.items() if "" in seen or len(seen) >= FEWEST_SOURCES)
    return sorted(feature for feature in shared if counts[feature] > 1)


def _fit_label(matrix: csr_matrix, target: Array, shares: Array, strength: float) -> LogisticRegression:
    model = LogisticRegression(C=strength, solver="liblinear", dual=True, tol=0.05, max_iter=1000, random_state=0)
    return model.fit(matrix, target, shares)
