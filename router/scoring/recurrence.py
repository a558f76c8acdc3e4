"""Whether requests are the same kind of task. training/repeats.py fits the weights and measures them."""

from math import hypot

from router.language.request import Request
from router.language.terms import stems
from router.language.wordlists import entries, phrase_length
from router.scoring.manner import phrasing_score
from router.scoring.query import Query
from router.scoring.weights import PHRASING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

WEIGHTS = {
    "bias": -1.53,
    "subject": 5.94,
    "pairs": 0.94,
    "verb": 0.49,
    "other_verb": -1.27,
    "points_back": -2.41,
    "phrasing": 1.1,
}
# The mean log-odds of three pairs, and the weakest pair's.
SAME_KIND, WEAKEST_LINK = 0.7, -1.5
MOST_STEMS, MOST_CONCEPTS = 24, 5
# A task is compared with this many before it.
WINDOW = 20

# Hashed stems and pairs, the hashed verb, the hashed stems that follow "the", unit concepts,
# and how much it reads as a task. Tuples, so that a conversation's record can hold it.
Task = tuple[frozenset[str], frozenset[str], str, frozenset[str], dict[int, float], float]


def is_correction(request: Request) -> bool:
    """A retry, a correction, or a pointer at work in hand."""
    words = request.words[:100]
    return words[:1] in (["no"], ["not"]) or any(phrase_length("correcting", words, at) for at in range(len(words)))


def task_of(request: Request, query: Query, hashed: "Callable[[str], str]") -> Task:
    words = request.words[:100]
    start = next((at for at, word in enumerate(words) if word not in entries("chat")), 0)
    pointed_at = [word for before, word in zip(words, words[1:], strict=False) if before in ("the", "that")]
    strongest = sorted(query.concepts, key=query.concepts.__getitem__, reverse=True)[:MOST_CONCEPTS]
    length = hypot(*map(query.concepts.__getitem__, strongest))
    return (
        frozenset([hashed(term.text) for term in query.stems[:MOST_STEMS]]),
        frozenset([hashed(term.text) for term in query.pairs[:MOST_STEMS]]),
        hashed(query.verb) if query.verb else "",
        frozenset(map(hashed, stems(pointed_at))),
        {concept: query.concepts[concept] / length for concept in strongest},
        phrasing_score(words[start:], PHRASING),
    )


def evidence(earlier: Task, later: Task) -> dict[str, float]:
    own, own_pairs, own_verb, _, own_concepts, own_phrasing = earlier
    other, other_pairs, other_verb, pointed_at, other_concepts, other_phrasing = later
    shared = own & other
    by_words = len(shared) / ((len(own) * len(other)) ** 0.5 or 1)
    by_concepts = sum([weight * other_concepts.get(concept, 0) for concept, weight in own_concepts.items()])
    return {
        "bias": 1,
        "subject": max(by_words**2, by_concepts),
        "pairs": not own_pairs.isdisjoint(other_pairs),
        "verb": own_verb in shared or other_verb in shared,
        "other_verb": bool(own_verb and other_verb) and own_verb not in shared and other_verb not in shared,
        # "Cut the letter" goes on with one piece of work, where "write a letter" starts another.
        "points_back": not shared.isdisjoint(pointed_at),
        "phrasing": min(1, own_phrasing) + min(1, other_phrasing),
    }


def likeness(earlier: Task, later: Task) -> float:
    """The log-odds that two requests are of one kind."""
    if earlier[0].isdisjoint(later[0]) and earlier[4].keys().isdisjoint(later[4]):
        return 2 * WEAKEST_LINK
    return sum([WEIGHTS[name] * value for name, value in evidence(earlier, later).items()])


def two_alike(earlier: list[Task], task: Task) -> list[int]:
    """The positions of two earlier tasks that make three of a kind with this one, or none."""
    near = [(found, at) for at, other in enumerate(earlier) if (found := likeness(other, task)) >= WEAKEST_LINK]
    triples = [
        ((one + two + between) / 3, [first, second])
        for one, first in near
        for two, second in near
        if first < second and (between := likeness(earlier[first], earlier[second])) >= WEAKEST_LINK
    ]
    mean, positions = max(triples, default=(0, []))
    return positions if mean >= SAME_KIND else []
