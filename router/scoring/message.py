"""What is measured of a message as a whole: how it is put (a task reads unlike a follow-up), and what it meets."""

from math import log, log1p, sqrt

from router.jobs import JOBS, NO_JOBS
from router.language.request import Request
from router.language.wordlists import entries, phrase_length
from router.scoring.curves import FITTED, Candidate
from router.scoring.match import Evidence
from router.scoring.query import Query

PHRASING: dict[str, float] = FITTED["phrasing"]
_CODE_MARKS = ("_", "`", "--", "()")


def phrasing_signs(words: list[str]) -> dict[str, float]:
    """The words of a message, and with "^" its first. training/phrasing.py weighs the function words among them."""
    signs = dict.fromkeys(words, 3 / sqrt(len(words) + 3))
    return signs | {f"^{word}": 1.0 for word in words[:1]}


def phrasing_score(words: list[str], weights: dict[str, float]) -> float:
    return sum([weights.get(sign, 0) * share for sign, share in phrasing_signs(words).items()])


def wording_evidence(request: Request, query: Query, candidates: list[Candidate], library_size: int) -> Evidence:
    words = request.words[:100]
    follow_ups = [at for at in range(len(words)) if phrase_length("continuing+correcting", words, at)]
    length, library = log1p(len(query.stems)), log(library_size + 3)
    intents = [c.evidence["intent"] for c in candidates if c.evidence["intent"] and c.match.refuted < 0.5]
    best, lead = max([(intent["closeness"], intent["closeness_lead"]) for intent in intents], default=(0, 0))
    return {
        "length": length,
        "length_squared": length**2,
        "substance": log1p(query.mass),
        "phrasing": phrasing_score(words, PHRASING),
        "follow_up": min(2, len(follow_ups)),
        "opens_as_follow_up": 0 in follow_ups,
        "definite": words.count("the") / (len(words) + 3),
        "chat": sum([word in entries("chat") for word in words]) / (len(words) + 1),
        "code": min(2, sum([any(map(token.__contains__, _CODE_MARKS)) for token in request.tokens[:100]])),
        "orders": bool(query.verb),
        "best_concept": log1p(query.best_concept),
        "concept_share": query.best_concept / (query.mass + 1),
        # Among more skills, the best of them matches better by chance.
        "library": library,
        "library_squared": library**2,
        "best_closeness": best,
        "second_closeness": best - lead,
        "best_fit": max([candidate.common["broad_fit"] for candidate in candidates], default=0),
        "under_way": query.is_under_way,
    }


def job_share(query: Query) -> float:
    """The chance that the message asks for any job."""
    return sum([query.jobs[job] for job in JOBS]) / sum(query.jobs.values())


def reading_evidence(query: Query) -> Evidence:
    """What the job model makes of the message as a whole."""
    total = sum(query.jobs.values())
    return {
        "has_job": log(job_share(query) + 0.01),
        "clearest_job": max([query.jobs[job] for job in JOBS]),
        **{f"reads_as_{label}": query.jobs[label] / total for label in NO_JOBS},
    }
