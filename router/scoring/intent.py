"""Intent, 0 to 4: the TF-IDF cosine between the request and a skill's weighted fields, the lexicon's among them."""

from math import log, log1p

from router.index.profile import TAUGHT
from router.language.frequency import frequency
from router.scoring.match import Evidence, Match, dot

LEXICON_WEIGHT = 0.45


def intent_evidence(match: Match) -> Evidence:
    if not match.stems and not match.gained:
        return {}
    query, hits = match.query, match.stems + match.pairs
    own = {term: weight for term, weight, _ in hits}
    closeness = match.closeness(hits)
    held, lexicon = dict(own), 0.0
    for term, weight in match.gained.items():
        # The lexicon fills gaps. A word that the skill itself dwells on is not counted again.
        gap = 1 - own.get(term, 0)
        lexicon += term.lexicon_weight * weight * gap**3 / query.norm
        held[term] = 1 - gap * (1 - min(1, weight))
    shares = [term.weight * weight for term, weight in held.items()]
    return {
        "closeness": closeness,
        "lexicon": lexicon,
        "combined": closeness + LEXICON_WEIGHT * lexicon,
        "log_combined": log(closeness + LEXICON_WEIGHT * lexicon + 0.02),
        "taught": dot([hit for hit in hits if hit[2] & TAUGHT]) / query.norm,
        # More text means more chance matches, so that neither teaching nor the lexicon is a head start.
        "taught_size": match.profile.taught,
        "lexicon_size": max(match.profile.concepts.values(), default=0),
        "covered": sum([term.weight for term, _, _ in match.stems]) / query.mass,
        "pairs_covered": len(match.pairs) / (len(query.pairs) + 1),
        # One shared word may be a homonym; what is left without it says whether the subject is shared.
        "beyond_best_word": log1p(max(0, sum(shares) - max(shares))),
        "foreign_products": log1p(sum([t.weight * frequency(t.text).proper for t in query.stems if t not in held])),
    }
