"""Scores a request against a library, and settles close calls."""

from router.catalog.entry import ORIGINS
from router.index.library import Gate, Library
from router.jobs.turns import jobs_asked
from router.language.request import Request
from router.scoring.bands import by_band
from router.scoring.curves import Candidate, award_points, measure
from router.scoring.job import reading_evidence
from router.scoring.manner import manner_evidence
from router.scoring.match import Evidence
from router.scoring.query import Context, Query
from router.scoring.shortlist import FINALISTS
from router.scoring.weights import WEIGHTS

CLOSE_CALL = 0.2


def rank(
    request: Request, context: Context, library: Library, most: int = FINALISTS
) -> tuple[Query, list[Candidate]]:
    query = Query(request, context, library, jobs_asked(request, context.reply))
    candidates, manner = gather_evidence(request, query, library, most)
    award_points(candidates, manner, WEIGHTS)
    return query, in_order(candidates, library.gate)


def gather_evidence(
    request: Request, query: Query, library: Library, most: int = FINALISTS
) -> tuple[list[Candidate], Evidence]:
    """The shortlisted skills, each with its own evidence, and the evidence that holds for them all."""
    candidates = measure(query, library, most)
    return candidates, manner_evidence(request, query, candidates, library.size) | reading_evidence(query)


def in_order(candidates: list[Candidate], gate: Gate) -> list[Candidate]:
    """Best first, with the winner of a close call in front."""
    ranking = sorted(candidates, key=lambda candidate: (-candidate.exact_score, candidate.name))
    close = [candidate for candidate in ranking if _is_close_call(ranking[0], candidate)]
    if len(close) < 2:
        return ranking
    last_used = gate.last_used()
    # Stable sorts, from the last tiebreak to the first.
    close.sort(key=lambda c: (-c.score, c.name))
    close.sort(key=lambda c: last_used.get(c.name, ""), reverse=True)
    close.sort(
        key=lambda c: (
            c.manual_only,
            "insists" not in c.profile.traits,
            ORIGINS.index(c.profile.entry.origin),
        )
    )
    return close[:1] + [candidate for candidate in ranking if candidate is not close[0]]


def _is_close_call(best: Candidate, other: Candidate) -> bool:
    """A tiebreak never turns a match into silence, with or without somebody attending."""
    if round(best.score - other.score, 1) > CLOSE_CALL and not best.profile.is_twin_of(other.profile):
        return False
    return all(by_band([other], attended)[0] for attended in (True, False) if by_band([best], attended)[0])
