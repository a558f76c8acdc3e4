"""Whether three requests are the same kind of task, and not one task being refined. training/repeats.py fits it."""

from math import hypot, log1p

from router.language.request import Request
from router.language.terms import stems
from router.language.wordlists import entries, phrase_length
from router.scoring.curves import check_features, weigh
from router.scoring.message import PHRASING, phrasing_score
from router.scoring.query import Query
from router.storage.json_values import read_shipped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

FITTED = read_shipped("scoring/recurrence.json")
# In log-odds. It keeps offers on real turns well under one in 200.
SAME_KIND = 0.4
SAME_SUBJECT = 0.15
MOST_STEMS, MOST_CONCEPTS = 24, 5
# A task is compared with this many before it, and joined with the closest few of those.
WINDOW, CLOSEST = 20, 6


class Task:
    """A request without its text. A conversation's record holds vars() of it."""

    def __init__(
        self,
        stems: frozenset[str],
        frame: frozenset[str],
        opener: str,
        pointed_at: frozenset[str],
        concepts: dict[int, float],
        wording: dict[str, float],
    ) -> None:
        self.stems = stems  # Every word here is hashed.
        self.opener = opener  # The first stem.
        self.frame = frame  # The function words.
        self.pointed_at = pointed_at  # The stems that follow "the".
        self.concepts = concepts  # A unit vector.
        self.wording = wording  # Whether it reads as a new request or as a follow-up.


def is_correction(request: Request) -> bool:
    """A retry, a correction, or a pointer at work in hand."""
    words = request.words[:100]
    return words[:1] in (["no"], ["not"]) or _holds("correcting", words)


def _holds(wordlist: str, words: list[str]) -> bool:
    return any(phrase_length(wordlist, words, at) for at in range(len(words)))


def task_of(request: Request, query: Query, hashed: "Callable[[str], str]") -> Task:
    said = request.words[:100]
    words = said[next((at for at, word in enumerate(said) if word not in entries("chat")), 0) :]
    pointed_at = [word for before, word in zip(words, words[1:], strict=False) if before in ("the", "your")]
    strongest = sorted(query.concepts, key=query.concepts.__getitem__, reverse=True)[:MOST_CONCEPTS]
    length = hypot(*map(query.concepts.__getitem__, strongest))
    return Task(
        frozenset([hashed(term.text) for term in query.stems[:MOST_STEMS]]),
        frozenset(map(hashed, entries("stop").intersection(said))),
        hashed("".join(stems(words)[:1])),
        frozenset(map(hashed, stems(pointed_at))),
        {concept: query.concepts[concept] / length for concept in strongest},
        {
            "phrasing": min(1, phrasing_score(words, PHRASING)),
            "newness": phrasing_score(said, FITTED["newness"]),
            "orders": not entries("task_verbs").isdisjoint(words[:1]),
            "continues": _holds("continuing", said),
        },
    )


def _by_concepts(earlier: Task, later: Task) -> float:
    return sum([weight * later.concepts.get(concept, 0) for concept, weight in earlier.concepts.items()])


def _shared_subject(earlier: Task, later: Task) -> float:
    by_words: float = len(earlier.stems & later.stems) / ((len(earlier.stems) * len(later.stems)) ** 0.5 or 1)
    return max(by_words**2, _by_concepts(earlier, later))


def _pair_evidence(earlier: Task, later: Task) -> dict[str, float]:
    shared = earlier.stems & later.stems
    return {
        "concepts": _by_concepts(earlier, later),
        "subject": _shared_subject(earlier, later),
        "frame": len(earlier.frame & later.frame) / (len(earlier.frame | later.frame) + 1),
        # "Letter needs a date" speaks of what was made.
        "opens_with_object": later.opener in shared and later.opener != earlier.opener,
        # "Cut the letter" goes on with one piece of work, where "write a letter" starts another.
        "points_back": not shared.isdisjoint(later.pointed_at),
        "turns_definite": not shared.isdisjoint(later.pointed_at - earlier.pointed_at),
        "other_input": log1p(min(len(later.stems - earlier.stems), len(earlier.stems - later.stems))),
    }


def evidence(first: Task, second: Task, third: Task) -> dict[str, float]:
    pairs = [_pair_evidence(first, second), _pair_evidence(first, third), _pair_evidence(second, third)]
    shares_wording = (
        first.opener == second.opener == third.opener and len(first.stems & second.stems & third.stems) > 1
    )
    is_template = shares_wording and len({first.stems, second.stems, third.stems}) == 3
    found = {name: sum([pair[name] for pair in pairs]) / 3 for name in pairs[0]}
    return {
        "bias": 1,
        **found,
        # One wording with another input each time, in which "the" is part of the wording.
        "template": is_template,
        "points_back": 0 if is_template else found["points_back"],
        **{f"first_{name}": value for name, value in first.wording.items()},
        **{name: (value + third.wording[name]) / 2 for name, value in second.wording.items()},
    }


def goes_on_with(earlier: Task, later: Task) -> bool:
    found = _pair_evidence(earlier, later)
    return found["subject"] >= SAME_SUBJECT or bool(found["points_back"])


def candidates(earlier: list[Task], task: Task) -> list[tuple[int, int]]:
    """The positions of two earlier tasks that have something in common with each other and with this one."""
    subjects = {at: _shared_subject(other, task) for at, other in enumerate(earlier)}
    closest = sorted(filter(subjects.get, subjects), key=subjects.__getitem__)[-CLOSEST:]
    pairs = [(first, second) for first in closest for second in closest if first < second]
    return [(one, two) for one, two in pairs if _shared_subject(earlier[one], earlier[two])]


def two_alike(earlier: list[Task], task: Task) -> list[int]:
    """The positions of two earlier tasks that make three of a kind with this one, or none."""

    def log_odds(first: int, second: int) -> float:
        found = evidence(earlier[first], earlier[second], task)
        check_features(FITTED["triple"], set(found))
        return weigh(found, FITTED["triple"])

    best, positions = max([(log_odds(*pair), [*pair]) for pair in candidates(earlier, task)], default=(0, []))
    return positions if best >= SAME_KIND else []
