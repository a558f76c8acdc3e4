"""Weighs a skill against the project's background, and adds each message to that."""

from math import log1p

from router.learning.background import Background
from router.scoring.job import job_share
from router.scoring.match import Evidence, Match, dot
from router.scoring.query import Query

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# A mean cosine that any skill has with a project's messages, by chance.
CHANCE_COSINE = 0.003


def background_evidence(match: Match) -> Evidence:
    query = match.query
    familiar = [(term, weight * query.shares[term], places) for term, weight, places in match.stems]
    return {
        "usual_cosine": log1p(query.background.usual_cosine(match.profile.name) / CHANCE_COSINE),
        "familiar_words": dot(familiar) / (dot(match.stems) or 1),
    }


def is_background(query: Query) -> bool:
    """Only a message that asks for no job is: what is asked for every day is still asked for."""
    return job_share(query) < 0.5


def add_message(background: Background, query: Query, matches: list[Match], hashed: "Callable[[str], str]") -> None:
    stems = [hashed(term.text) for term in query.stems]
    cosines = {match.profile.name: match.cosine for match in matches if match.query is query}
    background.add(hashed(query.whole), stems, cosines)
