"""Domain, 0 to 2: the files, formats, products and recent topic around the request."""

from math import log1p, sqrt

from router.language.background import usage
from router.scoring.match import Evidence, Hit, Match, dot

# A word that skills capitalise this often names a product or a format.
PROPER = 0.5


def domain_hits(match: Match) -> dict[str, list[Hit]]:
    query = match.query
    return {
        "products": [hit for hit in match.stems if usage(hit[0].text).proper >= PROPER],
        "files": match.hits(query.files),
        "pasted": match.hits(query.pasted),
        "recent_files": match.hits(query.recent_files),
        "recent_topic": match.hits(query.recent_topic),
    }


def domain_evidence(match: Match) -> Evidence:
    hits = domain_hits(match)
    if not any(hits.values()):
        return {}
    scale = sqrt(5 / (match.profile.norm + 1))
    evidence = {source: log1p(scale * dot(found)) for source, found in hits.items()}
    # Context speaks for a message that says little, and fades when the message has a subject of its own.
    vagueness = 8 / (8 + match.query.mass)
    evidence["recent_files"] *= vagueness
    evidence["recent_topic"] *= vagueness
    return evidence
