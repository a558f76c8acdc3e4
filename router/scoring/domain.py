"""Domain, 0 to 2: the files, formats, products and recent topic around the request."""

from math import log1p, sqrt

from router.language.frequency import PROPER, frequency
from router.scoring.match import Evidence, Hit, Match, dot

LEXICON_WEIGHT = 0.7


def domain_hits(match: Match) -> dict[str, list[Hit]]:
    products = [hit for hit in match.stems if frequency(hit[0].text).proper >= PROPER]
    return {"products": products, **{source: match.hits(terms) for source, terms in match.query.around.items()}}


def domain_evidence(match: Match) -> Evidence:
    query, scale = match.query, sqrt(5 / (match.profile.norm + 1))
    evidence, hits = {}, domain_hits(match)
    for source, found in hits.items():
        gained = sum(match.through_lexicon(concepts)) if (concepts := query.concepts_around.get(source)) else 0
        is_evidence = found or gained > 1  # A faint concept with no shared word is noise.
        evidence[source] = log1p(scale * dot(found) + LEXICON_WEIGHT * gained) if is_evidence else 0
    # Context speaks for a message that says little, and fades when the message has a subject of its own.
    vagueness = 12 / (12 + query.mass)
    if query.names_a_product and not hits["products"]:
        vagueness = 0  # The message has moved on to another skill's product.
    evidence["recent_files"] *= vagueness
    evidence["recent_topic"] *= vagueness
    return evidence if any(evidence.values()) else {}
