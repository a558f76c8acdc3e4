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
SHORT = 8  # In stems.
# A task is compared with this many before it.
WINDOW = 20


class Task:
    """A request without its text. A conversation's record holds vars() of it."""

    def __init__(
        self,
        stems: frozenset[str],
        pairs: frozenset[str],
        verb: str,
        pointed_at: frozenset[str],
        concepts: dict[int, float],
        phrasing: float,
    ) -> None:
        self.stems, self.pairs, self.verb = stems, pairs, verb  # All hashed.
        self.pointed_at = pointed_at  # The stems that follow "the".
        self.concepts = concepts  # A unit vector.
        self.phrasing = phrasing  # How much it reads as a task.

    @property
    def main_concept(self) -> int | None:
        return max(self.concepts, key=self.concepts.__getitem__, default=None)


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
    return Task(
        frozenset([hashed(term.text) for term in query.stems[:MOST_STEMS]]),
        frozenset([hashed(term.text) for term in query.pairs[:MOST_STEMS]]),
        hashed(query.verb) if query.verb else "",
        frozenset(map(hashed, stems(pointed_at))),
        {concept: query.concepts[concept] / length for concept in strongest},
        phrasing_score(words[start:], PHRASING),
    )


def evidence(earlier: Task, later: Task) -> dict[str, float]:
    shared = earlier.stems & later.stems
    by_words = len(shared) / ((len(earlier.stems) * len(later.stems)) ** 0.5 or 1)
    by_concepts = sum([weight * later.concepts.get(concept, 0) for concept, weight in earlier.concepts.items()])
    shares_verb = earlier.verb in shared or later.verb in shared
    return {
        "bias": 1,
        "subject": max(by_words**2, by_concepts),
        "pairs": not earlier.pairs.isdisjoint(later.pairs),
        "verb": shares_verb,
        "other_verb": bool(earlier.verb and later.verb) and not shares_verb,
        # "Cut the letter" goes on with one piece of work, where "write a letter" starts another.
        "points_back": not shared.isdisjoint(later.pointed_at),
        "phrasing": min(1, earlier.phrasing) + min(1, later.phrasing),
    }


def likeness(earlier: Task, later: Task) -> float:
    """The log-odds that two requests are of one kind."""
    if earlier.stems.isdisjoint(later.stems) and earlier.concepts.keys().isdisjoint(later.concepts):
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
    return positions if mean >= SAME_KIND else _two_plainly_alike(earlier, task)


def _two_plainly_alike(earlier: list[Task], task: Task) -> list[int]:
    """Short requests need no weighing when all three have the same main concept, or the same two words together."""
    short = [(at, other) for at, other in enumerate(earlier) if max(len(other.stems), len(task.stems)) <= SHORT]
    groups = [[at for at, other in short if pair in other.pairs] for pair in sorted(task.pairs)]
    groups.append([at for at, other in short if task.concepts and other.main_concept == task.main_concept])
    return next((group[-2:] for group in groups if len(group) > 1), [])
