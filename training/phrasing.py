"""Weighs function words by whether they tend to open a task or to be talk around one."""

from collections import Counter

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from router.language.request import Request
from router.language.wordlists import entries
from router.scoring.message import phrasing_signs

FEWEST_MESSAGES = 6
FOLDS = 5


def fit_phrasing(examples: dict[str, tuple[bool, float]]) -> tuple[dict[str, float], dict[str, float]]:
    """Takes each message with whether it wants a skill and its share of the loss.

    Returns the weights, and each message's score under weights fitted without it. The curves are fitted on
    the latter, or they would trust this measurement more than it deserves.
    """
    closed = entries("stop") | entries("chat")  # No subject word, so nothing here can favour a topic.
    signs = [phrasing_signs(Request(message).words[:100]) for message in examples]
    seen = Counter(sign for found in signs for sign in found if sign.lstrip("^") in closed and sign.isascii())
    vectorizer = DictVectorizer(sparse=False)
    matrix = vectorizer.fit_transform(
        {s: w for s, w in found.items() if seen[s] >= FEWEST_MESSAGES} for found in signs
    )
    labels, shares = map(np.array, zip(*examples.values(), strict=True))
    folds = np.arange(len(labels)) % FOLDS

    def slopes(left_out: int) -> list[float]:
        kept = folds != left_out
        model = LogisticRegression(C=0.1).fit(matrix[kept], labels[kept], (shares / shares.mean())[kept])
        return list(model.coef_[0])

    by_fold = np.array([slopes(fold) for fold in range(FOLDS)])
    scores = (matrix * by_fold[folds]).sum(axis=1)
    weights = zip(vectorizer.feature_names_, slopes(-1), strict=True)
    return {s: round(float(w), 2) for s, w in weights if abs(w) >= 0.03}, dict(zip(examples, scores, strict=True))
