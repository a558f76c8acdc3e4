"""The terms that a query and one skill share."""

from bisect import bisect_left
from math import sqrt

from router.index.lexicon import Concepts
from router.index.profile import FULL_WEIGHT, HEADLINE, LEARNT, Profile
from router.jobs.turns import has_job
from router.learning.learnt import USE_VOTES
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
# A long request holds every word of many short ones, so they must also share this much: two subject words.
LEAST_SHARED = 8
OTHER_JOB = 0.1
# Votes for the very request beyond this come from a correction, or from three uses.
CONFIRMED = 2
# What a skill loses for any request of a job, once it has been ruled out for some.
JOB_DOUBT = 0.2
LEXICON_IN_INTENT = 0.45


class Match:
    def __init__(self, query: Query, profile: Profile) -> None:
        self.query = query
        self.profile = profile
        # For each job, the chance that the message asks for it and that the skill does it.
        self.jobs = {job: query.jobs[job] * chance for job, chance in profile.jobs.items() if job in query.jobs}
        self.job_fit = min(1, sum(self.jobs.values()))
        self.broad_fit = self.job_fit * profile.breadth
        self.stems = self.hits(query.stems)
        self.pairs = self._pair_hits()
        self.is_confirmed = self.is_learnt = False
        # How far corrections and declines speak against this skill: 1 for the very request that was corrected.
        self.refuted = 0.0
        if profile.name in query.learnt:
            self._count_votes(query.learnt[profile.name])
        self.near_miss = ""
        if profile.near_misses and not self.is_confirmed:
            self.near_miss = profile.near_miss_like([term.text for term in query.stems], query.written)
        if self.near_miss:
            self.refuted = 1.0
        shared = self.stems + self.pairs
        self.closeness = self.closeness_of(shared)
        self.weights = {term: weight for term, weight, _ in shared}
        self.gained = self._gained()
        self.lexicon = 0.0
        for term, weight in self.gained.items():
            # The lexicon fills gaps. A word that the skill itself dwells on is not counted again.
            self.lexicon += term.lexicon_weight * weight * (1 - self.weights.get(term, 0)) ** 3 / query.norm
        self.combined = self.closeness + LEXICON_IN_INTENT * self.lexicon

    @property
    def cosine(self) -> float:
        return self._cosine(self.stems + self.pairs)

    @property
    def headline(self) -> list[Hit]:
        return [hit for hit in self.stems if hit[2] & HEADLINE]

    def _count_votes(self, votes: dict[str, float]) -> None:
        query = self.query
        self.is_confirmed = self.is_learnt = votes.get(query.whole, 0) > CONFIRMED
        self.refuted = JOB_DOUBT * _doubt(votes.get(query.job, 0))
        voted_on = [term for term in query.stems if term.text in votes]
        if not voted_on or sum([term.weight for term in voted_on]) < LIKE_BEFORE * query.mass:
            return
        against = sum([term.weight * _doubt(votes[term.text]) for term in voted_on])
        self.refuted = max(self.refuted, (against / query.mass) ** 2)
        if self._is_like_earlier_uses(votes):
            self.is_learnt = True
            self.stems = _with_learnt(self.stems, query.stems, votes)
            self.pairs = _with_learnt(self.pairs, query.pairs, votes)

    def _is_like_earlier_uses(self, votes: dict[str, float]) -> bool:
        query = self.query
        # The model fixes a bug, then loads a skill to commit. Once is no sign that bugs are for that skill.
        is_other_job = self.job_fit < OTHER_JOB and self.profile.scope["general"] > 0.5 and has_job(query.jobs)
        if is_other_job and votes.get(query.job, 0) <= USE_VOTES:
            return False
        shared = sum([term.weight for term in query.stems if votes.get(term.text, 0) > 0])
        return shared >= LEAST_SHARED or votes.get(query.whole, 0) > 0

    def _cosine(self, hits: list[Hit]) -> float:
        """Learnt terms are not in the skill's norm, and could take it past 1."""
        return min(1, dot(hits) / (self.query.norm * self.profile.norm or 1))

    def hits(self, terms: list[Term]) -> list[Hit]:
        keys, weights, places = self.profile.keys, self.profile.weights, self.profile.places
        last = len(keys) - 1
        found = []
        if keys:
            for term in terms:
                at = bisect_left(keys, term.key, 0, last)
                if keys[at] == term.key:
                    found.append((term, weights[at] / FULL_WEIGHT, places[at]))
        return found

    def _pair_hits(self) -> list[Hit]:
        """A skill holds a pair only if it holds both stems."""
        if len(self.stems) < 2:
            return []
        held = {term.text for term, _, _ in self.stems}
        return self.hits([pair for pair, both in self.query.stems_of.items() if held.issuperset(both)])

    def closeness_of(self, hits: list[Hit]) -> float:
        """The cosine as the curves take it: a skill with little text would otherwise be favoured."""
        return self._cosine(hits) * sqrt(self.profile.norm)

    def _gained(self) -> dict[Term, float]:
        """The terms that the skill has through the lexicon, with their weights."""
        weights: dict[Term, float] = {}
        terms_about = self.query.terms_about
        for concept, link in self.profile.concepts.items():
            if concept in terms_about:
                for term in terms_about[concept]:
                    weights[term] = weights.get(term, 0) + link * term.concepts[concept]
        if not weights:
            return weights
        gained = {term: weight for term, weight in weights.items() if weight > FAINT}
        return gained if self.stems or max(gained.values(), default=0) >= CLEAR else {}

    def through_lexicon(self, concepts: Concepts) -> list[float]:
        """What each of the skill's concepts earns it."""
        return [weight * concepts[c] for c, weight in self.profile.concepts.items() if c in concepts]


def _doubt(votes: float) -> float:
    """Nothing for one decline, and all for three or for a correction."""
    return min(1, max(0, -votes - 1) / 1.5)


def _with_learnt(hits: list[Hit], terms: list[Term], votes: dict[str, float]) -> list[Hit]:
    """A learnt term counts as if the skill's description held it."""
    merged = {term: (weight, places) for term, weight, places in hits}
    for term in terms:
        if (count := votes.get(term.text, 0)) > 0:
            weight, places = merged.get(term, (0, 0))
            merged[term] = max(weight, count / (count + HALF_LEARNT)), places | LEARNT
    return [(term, weight, places) for term, (weight, places) in merged.items()]


def dot(hits: list[Hit]) -> float:
    total = 0.0  # A plain loop: most lists are empty or short, and this is the scorer's most frequent call.
    for term, weight, _ in hits:
        total += term.weight * weight
    return total


def mass(hits: list[Hit]) -> float:
    return sum([term.weight for term, _, _ in hits])
