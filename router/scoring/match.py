"""The terms that a query and one skill share."""

from router.index.profile import FULL_WEIGHT, HEADLINE, Profile
from router.scoring.query import Query, Term

# A term of the query, its weight in the skill (0 to 1), and the places where the skill holds it.
Hit = tuple[Term, float, int]
# What a curve is given: named measurements. Empty where a part has no evidence, and so no points.
Evidence = dict[str, float]


class Match:
    def __init__(self, query: Query, profile: Profile) -> None:
        self.query = query
        self.profile = profile
        self.stems = self.hits(query.stems)
        self.pairs = self.hits(query.pairs)
        self.headline = [hit for hit in self.stems if hit[2] & HEADLINE]
        self.cosine = dot(self.stems + self.pairs) / (query.norm * profile.norm or 1)

    def hits(self, terms: list[Term]) -> list[Hit]:
        find, weights, places = self.profile.find, self.profile.weights, self.profile.places
        return [(term, weights[at] / FULL_WEIGHT, places[at]) for term in terms if (at := find(term.key)) >= 0]


def dot(hits: list[Hit]) -> float:
    return sum([term.weight * weight for term, weight, _ in hits])


def mass(hits: list[Hit]) -> float:
    return sum([term.weight for term, _, _ in hits])
