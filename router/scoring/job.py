"""The job: whether the message asks for the kind of work that the skill does, whatever its subject."""

from math import log, sqrt

from router.jobs.kinds import JOBS, NO_JOBS
from router.language.frequency import frequency
from router.scoring.match import Evidence, Match
from router.scoring.query import Query

# Below this chance of a shared job there is no evidence.
FAINT = 0.004
# Of the other curves' measurements, those that tell one skill for a job from another.
_BORROWED = {"trigger": ("verb", "concept_is_best"), "intent": ("closeness", "lexicon")}
_CONTEXT = ("recent_files", "recent_topic", "recent_files_lead", "recent_topic_lead")


def job_evidence(match: Match, others: dict[str, Evidence]) -> Evidence:
    if match.job_fit < FAINT:
        return {}
    query, profile = match.query, match.profile
    job = max(match.jobs, key=match.jobs.__getitem__)
    # A skill for one product suits its job only where that product is in play.
    products = {stem: frequency(stem).proper for stem in profile.name_stems}
    return {
        "job_asked": log(query.jobs[job]),
        "job_fit": log(match.job_fit),
        "general": profile.scope["general"],
        "stack": profile.scope["stack"],
        "product_in_play": max([share for stem, share in products.items() if stem in query.in_play], default=0),
        "product_absent": max([share for stem, share in products.items() if stem not in query.in_play], default=0),
        **{name: others[curve].get(name, 0) for curve, names in _BORROWED.items() for name in names},
        # Context counts as far as the job is shared, so that it never fires a skill alone.
        **{name: others["domain"].get(name, 0) * sqrt(match.job_fit) for name in _CONTEXT},
        # A debugging skill shares no word with most requests for it. A committing skill does.
        **{f"is_{name}": share / match.job_fit for name, share in match.jobs.items()},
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
