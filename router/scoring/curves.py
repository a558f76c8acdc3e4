"""Turns each part's evidence into points, through the curves fitted by training/fit.py."""

from math import exp

from router.index.library import MANUAL_ONLY, Library
from router.index.profile import Profile
from router.language.request import Request
from router.scoring.domain import domain_evidence
from router.scoring.intent import intent_evidence
from router.scoring.manner import manner_evidence
from router.scoring.match import Evidence, Match
from router.scoring.query import Context, Query
from router.scoring.shortlist import shortlist
from router.scoring.trigger import trigger_evidence

MOST_POINTS = {"trigger": 4, "intent": 4, "domain": 2}
# The measurements whose lead over the best rival is evidence too.
_LEADS = {
    "trigger": ("all_phrases", "headline"),
    "intent": ("closeness",),
    "domain": ("products", "files", "pasted", "recent_files", "recent_topic"),
}


class Candidate:
    def __init__(self, match: Match, manual_only: bool) -> None:
        self.match = match
        self.manual_only = manual_only
        self.profile: Profile = match.profile
        self.name = match.profile.name
        self.evidence = {
            "trigger": trigger_evidence(match),
            "intent": intent_evidence(match),
            "domain": domain_evidence(match),
        }
        self.points: dict[str, float] = {}  # To one decimal, so that the parts shown add up to the score.
        self.score = 0.0
        self.exact_score = 0.0

    @property
    def answers_the_message(self) -> bool:
        """Whether the message itself is evidence, and not only what came before it."""
        domain = self.evidence["domain"]
        return bool(self.match.stems or domain.get("files") or domain.get("pasted"))


def measure(request: Request, context: Context, library: Library) -> tuple[list[Candidate], Evidence]:
    """Every shortlisted skill that has any evidence, and the manner of the message."""
    query = Query(request, context, library.index)
    candidates = [Candidate(m, library.gate.barrier(m.profile) == MANUAL_ONLY) for m in shortlist(query, library)]
    candidates = [candidate for candidate in candidates if any(candidate.evidence.values())]
    for part, names in _LEADS.items():
        for name in names:
            _add_leads(candidates, part, name)
    return candidates, manner_evidence(request, query, library.size)


def _add_leads(candidates: list[Candidate], part: str, name: str) -> None:
    holders = [(c.evidence[part][name], c) for c in candidates if c.evidence[part].get(name)]
    holders.sort(key=lambda holder: -holder[0])
    for candidate in candidates:
        if evidence := candidate.evidence[part]:
            rivals = (
                value for value, c in holders if c is not candidate and not c.profile.is_copy_of(candidate.profile)
            )
            evidence[f"{name}_lead"] = evidence[name] - next(rivals, 0)


def award_points(candidates: list[Candidate], manner: Evidence, curves: dict[str, dict[str, float]]) -> None:
    for part, most in MOST_POINTS.items():
        weights = curves[part]
        start = weights["bias"] + _weighted_sum(manner, weights)
        for candidate in candidates:
            evidence = candidate.evidence[part]
            share = 1 / (1 + exp(min(50, -start - _weighted_sum(evidence, weights)))) if evidence else 0
            candidate.points[part] = float(most * max(share, evidence.get("certain", 0)))
    for candidate in candidates:
        candidate.exact_score = sum(candidate.points.values())
        candidate.points = {part: round(points, 1) for part, points in candidate.points.items()}
        candidate.score = round(sum(candidate.points.values()), 1)


def _weighted_sum(evidence: Evidence, weights: dict[str, float]) -> float:
    return sum([weights.get(name, 0) * value for name, value in evidence.items()])
