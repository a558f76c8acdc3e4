"""The terms that a query and one skill share."""

from router.index.profile import FULL_WEIGHT, HEADLINE, LEARNT, Profile
from router.lexicon.store import Concepts
from router.scoring.query import Query, Term

# A term of the query, its weight in the skill (0 to 1), and the places where the skill holds it.
Hit = tuple[Term, float, int]
# What a curve is given: named measurements. Empty where a part has no evidence, and so no points.
Evidence = dict[str, float]
# A word that the skill's concepts hold more faintly than this is no evidence.
FAINT = 0.04
# Nor are such words on their own, unless one is held this clearly.
CLEAR = 0.25
# The votes at which a learnt term has half the greatest weight.
HALF_LEARNT = 1.5
# Earlier requests count only for one that shares this much with them: any two share a word by chance.
LIKE_BEFORE = 0.35


class Match:
    def __init__(self, query: Query, profile: Profile) -> None:
        self.query = query
        self.profile = profile
        votes = query.learnt.get(profile.name, {})
        if votes and sum([term.weight for term in query.stems if term.text in votes]) < LIKE_BEFORE * query.mass:
            votes = {}
        self.stems = _with_learnt(self.hits(query.stems), query.stems, votes)
        self.pairs = _with_learnt(self.hits(query.pairs), query.pairs, votes)
        # How far corrections speak against this skill: 1 for the very request that was corrected.
        against = [
            term.weight * min(1, -votes[term.text] / 2) for term in query.stems if votes.get(term.text, 0) < 0
        ]
        self.refuted = (sum(against) / query.mass) ** 2 if against else 0.0
        self.headline = [hit for hit in self.stems if hit[2] & HEADLINE]
        self.gained = self._gained(query.stems + query.pairs)

    @property
    def cosine(self) -> float:
        """For explanations. Learnt terms are not in the skill's norm, and could take it past 1."""
        return min(1, dot(self.stems + self.pairs) / (self.query.norm * self.profile.norm or 1))

    def hits(self, terms: list[Term]) -> list[Hit]:
        if not terms:
            return []
        find, weights, places = self.profile.find, self.profile.weights, self.profile.places
        return [(term, weights[at] / FULL_WEIGHT, places[at]) for term in terms if (at := find(term.key)) >= 0]

    def closeness(self, hits: list[Hit]) -> float:
        """A plain cosine favours skills with little text, so half of the length's effect is given back."""
        return dot(hits) / (self.query.norm * self.profile.norm**0.5 or 1)

    def _gained(self, terms: list[Term]) -> dict[Term, float]:
        """The terms that the skill has through the lexicon, with their weights."""
        links = self.profile.concepts
        linked = links.keys()
        gained = {}
        for term in terms:
            if shared := linked & term.concepts.keys():
                weight = sum([links[concept] * term.concepts[concept] for concept in shared])
                if weight > FAINT:
                    gained[term] = weight
        return gained if self.stems or max(gained.values(), default=0) >= CLEAR else {}

    def through_lexicon(self, concepts: Concepts) -> list[float]:
        """What each of the skill's concepts earns it."""
        return [weight * concepts[c] for c, weight in self.profile.concepts.items() if c in concepts]


def _with_learnt(hits: list[Hit], terms: list[Term], votes: dict[str, float]) -> list[Hit]:
    """A learnt term counts as if the skill's description held it."""
    if not votes:
        return hits
    merged = {term: (weight, places) for term, weight, places in hits}
    for term in terms:
        if (count := votes.get(term.text, 0)) > 0:
            weight, places = merged.get(term, (0, 0))
            merged[term] = max(weight, count / (count + HALF_LEARNT)), places | LEARNT
    return [(term, weight, places) for term, (weight, places) in merged.items()]


def dot(hits: list[Hit]) -> float:
    return sum([term.weight * weight for term, weight, _ in hits])


def mass(hits: list[Hit]) -> float:
    return sum([term.weight for term, _, _ in hits])
