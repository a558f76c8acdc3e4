"""Turns each part's evidence into points, through the curves fitted by training/fit.py."""

from math import exp

from router.index.profile import Profile
from router.jobs import JOBS
from router.language.terms import words
from router.scoring.evidence import (
    background_evidence,
    domain_evidence,
    intent_evidence,
    job_evidence,
    trigger_evidence,
)
from router.scoring.match import Evidence, Match
from router.storage.json_values import read_shipped

FITTED = read_shipped("scoring/weights.json")

MOST_POINTS = {"trigger": 4, "intent": 4, "domain": 2}
# Trigger and intent each have a curve for the words, and share one for the job.
CURVES = ("trigger", "intent", "domain", "job")
LIKELY_JOB = 0.1
# A skill is measured only for the jobs that it does.
_JOB_FEATURES = [f"is_{job}" for job in JOBS]
_CONTEXT_LEADS = ("recent_files_lead", "recent_topic_lead")
# The measurements whose lead over the best rival is evidence too.
_LEADS = {
    "trigger": ("phrase_words", "concepts"),
    "intent": ("closeness", "combined"),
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
        # What any of the curves may weigh.
        self.common = {"breadth": match.profile.breadth, "broad_fit": match.broad_fit, **background_evidence(match)}
        if match.is_confirmed or _is_taught_example(match):
            for part in ("trigger", "intent"):
                if self.evidence[part]:
                    self.evidence[part]["certain"] = 1
        self.points: dict[str, float] = {}  # To one decimal, so that the parts shown add up to the score.
        self.score = 0.0
        self.exact_score = 0.0

    @property
    def answers_the_message(self) -> bool:
        """Whether the message itself is evidence, and not only what came before it."""
        domain = self.evidence["domain"]
        shares_words = self.evidence["intent"] or domain.get("files") or domain.get("pasted")
        return bool(shares_words) or self.match.job_fit >= LIKELY_JOB


def _is_taught_example(match: Match) -> bool:
    """The user has said that this very message is for this skill, however little it says."""
    written, examples = match.query.written, match.profile.entry.lesson[0]
    return any(words(example) == words(written) for example in examples if abs(len(example) - len(written)) <= 4)


def compare(candidates: list[Candidate]) -> list[Candidate]:
    """Adds the evidence that depends on the rivals, and keeps the candidates that have any."""
    copies: dict[tuple[Candidate, Candidate], bool] = {}
    for part, names in _LEADS.items():
        for name in names:
            _add_leads(candidates, part, name, copies)
    for candidate in candidates:
        if intent := candidate.evidence["intent"]:
            # A vague request means what the work at hand is about, if it shares a word with that.
            around = candidate.evidence["domain"] if candidate.match.stems else {}
            intent |= {name: around.get(name, 0) for name in _CONTEXT_LEADS}
        candidate.evidence["job"] = job_evidence(candidate.match, candidate.evidence)
    return [candidate for candidate in candidates if any(candidate.evidence.values())]


def _add_leads(
    candidates: list[Candidate], part: str, name: str, copies: dict[tuple[Candidate, Candidate], bool]
) -> None:
    lead = f"{name}_lead"
    measured = [candidate for candidate in candidates if candidate.evidence[part]]
    # A skill that the user has ruled out for such requests is no rival.
    values = {rival: rival.evidence[part][name] * (1 - rival.match.refuted) for rival in measured}
    rivals = sorted(filter(values.get, measured), key=values.__getitem__, reverse=True)
    for candidate in measured:
        evidence = candidate.evidence[part]
        evidence[lead] = evidence[name]
        for rival in rivals:
            pair = candidate, rival
            if pair not in copies:
                copies[pair] = rival is candidate or rival.profile.is_copy_of(candidate.profile)
            if not copies[pair]:
                evidence[lead] -= values[rival]
                break


def award_points(candidates: list[Candidate], of_message: Evidence, curves: dict[str, dict[str, float]]) -> None:
    starts = {curve: weights["bias"] + weigh(of_message, weights) for curve, weights in curves.items()}
    for curve, weights in curves.items():
        if sample := next((candidate for candidate in candidates if candidate.evidence[curve]), None):
            check_features(weights, {*sample.evidence[curve], *sample.common, *of_message, *_JOB_FEATURES})
    for candidate in candidates:
        shares = {curve: _share(candidate, curve, curves[curve], starts[curve]) for curve in CURVES}
        for part in ("trigger", "intent"):
            shares[part] += (1 - shares[part]) * shares["job"]  # Of what the words have not earned.
        points = {part: most * shares[part] * (1 - candidate.match.refuted) for part, most in MOST_POINTS.items()}
        candidate.exact_score = sum(points.values())
        candidate.points = {part: round(earned, 1) for part, earned in points.items()}
        candidate.score = round(sum(candidate.points.values()), 1)


def _share(candidate: Candidate, curve: str, weights: dict[str, float], start: float) -> float:
    evidence = candidate.evidence[curve]
    if not evidence or evidence.get("certain"):
        return float(bool(evidence))
    odds = start + weigh(evidence, weights) + weigh(candidate.common, weights)
    return 1 / (1 + exp(min(50, -odds)))


def weigh(evidence: Evidence, weights: dict[str, float]) -> float:
    total = 0.0
    for name, value in evidence.items():
        if value and name in weights:
            total += weights[name] * value
    return total


def check_features(weights: dict[str, float], measured: set[str]) -> None:
    """A weight whose feature was renamed or dropped would otherwise count as nothing, and spoil the rest."""
    if unknown := weights.keys() - measured - {"bias"}:
        raise LookupError(f"the fitted weights name features that are not measured: {', '.join(sorted(unknown))}")
