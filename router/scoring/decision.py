"""From scores to an action: the bands, the tiebreaks, and everything that keeps the router quiet."""

from router.catalog.entry import MANUAL_ONLY, ORIGINS
from router.index.library import Gate, Library
from router.index.profile import Profile
from router.language.request import Request
from router.language.rules import names_called, reason_for_silence
from router.scoring.curves import Candidate, award_points, measure
from router.scoring.manner import manner_evidence
from router.scoring.query import Context, Query
from router.scoring.weights import WEIGHTS

USE, HINT = 7, 5
CLOSE_CALL = 0.2
# From here, an installed skill is too likely to be the right one for another to be offered.
NEAR_MISS = 4
LEADERS = 5


class Decision:
    def __init__(self, action: str, reason: str, query: Query, ranking: list[Candidate]) -> None:
        self.action = action  # "use", "hint" or "none".
        self.reason = reason
        self.query = query
        self.ranking = ranking
        self.is_uncovered = False  # A request that no installed skill fits, not even one that is withheld.

    @property
    def skill(self) -> str | None:
        return None if self.action == "none" else self.ranking[0].name

    @property
    def score(self) -> float:
        return self.ranking[0].score if self.ranking else 0.0

    @property
    def leaders(self) -> list[Candidate]:
        """As much of the ranking as is reported."""
        return self.ranking[:LEADERS]

    @property
    def notice(self) -> str:
        """The line that the user sees."""
        return {"use": f"Using skill: {self.skill}", "hint": f"Hint: {self.skill} — invoking"}.get(self.action, "")


def rank(request: Request, context: Context, library: Library) -> tuple[Query, list[Candidate]]:
    query = Query(request, context, library)
    candidates = measure(query, library)
    award_points(candidates, manner_evidence(request, query, candidates, library.size), WEIGHTS)
    return query, in_order(candidates, library.gate)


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
    """A tiebreak never turns a match into silence."""
    is_near = round(best.score - other.score, 1) <= CLOSE_CALL or best.profile.is_twin_of(other.profile)
    return is_near and (other.score >= HINT or best.score < HINT)


def decide(request: Request, context: Context, library: Library, attended: bool = True) -> Decision:
    query, ranking = rank(request, context, library)
    rule = rule_against(request, library)
    action, reason = ("none", rule) if rule else by_band(ranking, attended)
    if not ranking and not library.is_complete:
        reason = rule or "the index is still being built"
    elif query.left_out and not rule and action == "none":
        reason = f"{query.left_out}; of the rest, {reason}"
    decision = Decision(action, reason, query, ranking)
    decision.is_uncovered = not rule and not query.left_out and decision.score < NEAR_MISS
    return decision


def by_band(ranking: list[Candidate], attended: bool) -> tuple[str, str]:
    """The action, and the reason for it."""
    if not ranking:
        return "none", "no skill shares a word with the request"
    best = ranking[0]
    scored = f"{best.name} scores {best.score}"
    if best.score < HINT:
        return "none", f"the best skill, {best.name}, scores {best.score}, which is under {HINT}"
    if best.manual_only:
        return "none", f"{scored} but {MANUAL_ONLY}"
    if best.score >= USE:
        return "use", f"{scored}, which is {USE} or more"
    if caution := _reason_for_caution(best.profile, attended):
        return "none", f"{scored}, and {caution} needs {USE}"
    return "hint", f"{scored}, which is {HINT} or more but under {USE}"


def _reason_for_caution(profile: Profile, attended: bool) -> str:
    """A hint invokes, so it is withheld where a wrong guess costs more."""
    if not attended:
        return "an unattended run"
    if profile.entry.is_command:
        return "a command file"
    if profile.entry.origin == "bundled":
        return "a bundled skill"
    return "a skill that acts on the outside world" if "outward" in profile.traits else ""


def rule_against(request: Request, library: Library) -> str:
    """The never-activate rule that applies, or ""."""
    named = next(filter(None, map(library.find, names_called(request))), None)
    return reason_for_silence(request) or (f"the message names the skill {named.name} itself" if named else "")
