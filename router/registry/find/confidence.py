"""How likely it is that a registry row deserves a question. training/offers.py fits the weights.

The evidence is the router's own, less the lead over rivals: among thousands of rows, several fit equally well.
"""

from math import exp, log1p

from router.index.library import Library
from router.index.profile import NAME, Profile
from router.language.frequency import frequency
from router.language.request import Request
from router.language.terms import stems
from router.scoring.curves import Candidate, check_features, weigh
from router.scoring.gate import OPEN_GATE
from router.scoring.match import Evidence, Match
from router.scoring.message import wording_evidence
from router.scoring.query import plain_query
from router.scoring.recurrence import is_correction
from router.scoring.shortlist import shortlist
from router.storage.json_values import read_shipped

FITTED = read_shipped("registry/find/weights.json")
FOR_A_PHRASE, FOR_A_MESSAGE = 0.35, 0.6
SHORTLISTED = 6
_OF_THE_MESSAGE = (
    "length",
    "phrasing",
    "follow_up",
    "opens_as_follow_up",
    "definite",
    "chat",
    "code",
    "concept_share",
    "orders",
    "substance",
    "best_concept",
)


def evidence(candidate: Candidate) -> Evidence:
    match, query, profile = candidate.match, candidate.match.query, candidate.profile
    asked = {term.text for term in (*query.stems, *query.around["files"])}
    named = profile.name_stems
    spoken_of = asked | {term.text for term in match.gained}
    opening = stems(profile.wording.split()[:14])
    return {
        **candidate.evidence["trigger"],
        **candidate.evidence["intent"],
        "files": candidate.evidence["domain"].get("files", 0),
        "products": candidate.evidence["domain"].get("products", 0),
        "in_name": sum([term.weight for term, _, places in match.stems if places & NAME]) / (query.mass or 1),
        # A skill for one vendor or one niche does not fit a request that gives no sign of it.
        "unasked_name": log1p(sum([frequency(stem).rarity for stem in named if stem not in spoken_of])),
        "unasked_product": max([frequency(stem).proper for stem in named if stem not in asked], default=0),
        "unasked_opening": min(2, sum([frequency(stem).proper ** 2 for stem in opening if stem not in asked])),
    }


def chance(found: Evidence, curve: dict[str, float]) -> float:
    if "best_phrase" in found and "closeness" in found:  # Only then is every part measured.
        check_features(curve, set(found))
    log_odds = curve["bias"] + weigh(found, curve)
    return 1 / (1 + exp(min(50, -log_odds)))


def phrase_evidence(phrase: str, profile: Profile, library: Library) -> Evidence:
    return evidence(Candidate(Match(plain_query(Request(phrase), library), profile), False))


def confidence_in(phrase: str, profile: Profile, library: Library) -> float:
    return chance(phrase_evidence(phrase, profile, library), FITTED["phrase"])


def finalists(request: Request, library: Library) -> list[tuple[Evidence, Profile]]:
    query = plain_query(request, library)
    of_message = wording_evidence(request, query, [], 0)
    common = {name: of_message[name] for name in _OF_THE_MESSAGE} | {"correction": is_correction(request)}
    matches, _ = shortlist(query, library, OPEN_GATE, SHORTLISTED)
    found = [(evidence(Candidate(match, False)) | common, match.profile) for match in matches]
    for name in ("combined", "concepts"):
        best = max([own.get(name, 0) for own, _ in found], default=0)
        for own, _ in found:
            own[f"{name}_behind"] = best - own.get(name, 0)
    return found


def best_for_message(request: Request, library: Library) -> list[tuple[float, Profile]]:
    """The rows that are likely enough, the likeliest first."""
    found = [(chance(own, FITTED["message"]), profile) for own, profile in finalists(request, library)]
    return sorted((pair for pair in found if pair[0] >= FOR_A_MESSAGE), key=lambda pair: -pair[0])
