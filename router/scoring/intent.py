"""Intent, 0 to 4: the TF-IDF cosine between the request and a skill's weighted fields."""

from math import log, log1p, sqrt

from router.language.background import usage
from router.scoring.match import Evidence, Match, dot, mass


def intent_evidence(match: Match) -> Evidence:
    if not match.stems:
        return {}
    query = match.query
    # A plain cosine favours skills with little text, so half of the length's effect is given back.
    closeness = match.cosine * sqrt(match.profile.norm)
    shares = [term.weight * weight for term, weight, _ in match.stems]
    held = {term.text for term, _, _ in match.stems}
    return {
        "closeness": closeness,
        "log_closeness": log(closeness + 0.01),
        "covered": mass(match.stems) / query.mass,
        "pairs_covered": len(match.pairs) / (len(query.pairs) + 1),
        # One shared word may be a homonym; what is left without it says whether the subject is shared.
        "beyond_best_word": log1p(sum(shares) - max(shares) + dot(match.pairs)),
        "opening": sum(share / (2 + hit[0].position) for share, hit in zip(shares, match.stems, strict=True)),
        "foreign_products": log1p(sum(t.weight * usage(t.text).proper for t in query.stems if t.text not in held)),
    }
