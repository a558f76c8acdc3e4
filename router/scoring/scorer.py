"""Scores a message against a library, and says what a score leads to."""

from router.catalog import ORIGINS
from router.index.library import Library
from router.index.profile import Profile
from router.jobs.turns import Message
from router.learning.memory import Memory
from router.scoring.curves import FITTED, Candidate, award_points, compare
from router.scoring.gate import Gate
from router.scoring.match import Evidence, Match
from router.scoring.message import job_share, reading_evidence, wording_evidence
from router.scoring.query import Context, Query
from router.scoring.shortlist import SHORTLISTED, finalists, shortlist

USE, HINT = 7, 5
CLOSE_CALL = 0.2
# The outcomes in which a skill is named.
NAMED = ("use", "hint")


class Ranking:
    def __init__(
        self,
        query: Query,
        matches: list[Match],
        candidates: list[Candidate],
        of_message: Evidence,
        barred: Profile | None,
    ) -> None:
        self.query = query
        self.matches = matches  # The whole shortlist.
        self.candidates = candidates  # The finalists, best first.
        self.of_message = of_message  # The evidence that holds for them all.
        self.barred = barred  # The skill that would have led, if the gate had let it.


class Scorer:
    def __init__(self, library: Library, gate: Gate, memory: Memory) -> None:
        self.library = library
        self.gate = gate
        self.memory = memory

    def query(self, message: Message, context: Context) -> Query:
        return Query(message.request, message.jobs, context, self.library, self.memory)

    def rank(self, message: Message, context: Context, most: int = SHORTLISTED) -> Ranking:
        query = self.query(message, context)
        matches, barred = shortlist(query, self.library, self.gate, most)
        # Of the skills that compete, only a manual-only one has a barrier.
        candidates = [Candidate(match, bool(self.gate.barrier(match.profile))) for match in finalists(matches)]
        candidates = compare(candidates)
        of_message = wording_evidence(message.request, query, candidates, self.library.size)
        of_message |= reading_evidence(query)
        award_points(candidates, of_message, FITTED["curves"])
        return Ranking(query, matches, in_order(candidates, self.memory.last_used), of_message, barred)

    def add_to_background(self, scored: Ranking) -> bool:
        """Only a message that asks for no job is added: what is asked for every day is still asked for."""
        query = scored.query
        if job_share(query) >= 0.5:
            return False
        hashed = self.memory.learnt.hash
        cosines = {match.profile.name: match.cosine for match in scored.matches}
        self.memory.background.add(hashed(query.whole), [hashed(term.text) for term in query.stems], cosines)
        return True


def outcome_of(candidate: Candidate, attended: bool) -> str:
    """What the skill's score would lead to if it were the best, as the code of a reason."""
    if candidate.score < HINT:
        return "too_low"
    if candidate.manual_only:
        return "manual_only"
    if candidate.score >= USE:
        return "use"
    return caution_against(candidate.profile, attended) or "hint"


def caution_against(profile: Profile, attended: bool) -> str:
    """A hint invokes, so it is withheld where a wrong guess costs more."""
    if not attended:
        return "unattended"
    return "acts_outward" if "outward" in profile.traits else ""


def in_order(candidates: list[Candidate], last_used: dict[str, str]) -> list[Candidate]:
    """Best first, with the winner of a close call in front."""
    ranking = sorted(candidates, key=lambda candidate: (-candidate.exact_score, candidate.name))
    close = [candidate for candidate in ranking if _is_close_call(ranking[0], candidate)]
    if len(close) < 2:
        return ranking
    # Stable sorts, from the last tiebreak to the first.
    close.sort(key=lambda candidate: (-candidate.score, candidate.name))
    close.sort(key=lambda candidate: last_used.get(candidate.name, ""), reverse=True)
    close.sort(key=lambda candidate: ORIGINS.index(candidate.profile.entry.origin))
    close.sort(key=lambda candidate: (candidate.manual_only, "insists" not in candidate.profile.traits))
    return close[:1] + [candidate for candidate in ranking if candidate is not close[0]]


def _is_close_call(best: Candidate, other: Candidate) -> bool:
    """A tiebreak never turns a match into silence, with or without somebody attending."""
    if round(best.score - other.score, 1) > CLOSE_CALL and not best.profile.is_twin_of(other.profile):
        return False
    for attended in (True, False):
        if outcome_of(best, attended) in NAMED and outcome_of(other, attended) not in NAMED:
            return False
    return True
