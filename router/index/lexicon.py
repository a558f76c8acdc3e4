"""Reads a fitted lexicon, and links a skill to the concepts that it is about."""

from math import hypot, log

from router.language.terms import key_of
from router.storage.cache import Memo
from router.storage.tables import Tables, open_tables

PAIR_WEIGHT = 0.7
MOST_LINKS = 12
MOST_REMEMBERED = 3_000
# The cosine from which a skill is clearly about a concept, and the one below which it is not at all.
CLEARLY, BARELY = 0.2, 0.05

# Concepts by number, each with a weight from 0 to 1.
Concepts = dict[int, float]


def specificity(holders: int, concepts: int) -> float:
    return log((concepts + 1) / (holders + 1))


class Lexicon:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.path = tables.path
        self.size = tables.count("names")
        self._found: dict[str, tuple[float, Concepts]] = Memo(self._find, MOST_REMEMBERED)

    def name(self, concept: int) -> str:
        return str(self.tables.item("names", concept), "utf-8")

    def problems(self) -> list[str]:
        """A line for each concept file that was left out."""
        return self.tables.texts("problems")

    def concepts(self, term: str) -> tuple[float, Concepts]:
        """How specific a term is, and the concepts that people ask for with it."""
        return self._found[term]

    def _find(self, term: str) -> tuple[float, Concepts]:
        holders, _, numbers, weights = self.tables.postings("asked", key_of(term))
        held = {number: weight / 255 for number, weight in zip(numbers, weights, strict=True)}
        return specificity(holders, self.size), held

    def links(self, subject: dict[str, float]) -> Concepts:
        """Takes the weighted terms that say what a skill is about."""
        totals = [0.0] * self.size
        lengths = []
        for term, share in subject.items():
            holders, _, numbers, strengths = self.tables.postings("about", key_of(term))
            weight = share * specificity(holders, self.size) * (PAIR_WEIGHT if " " in term else 1)
            lengths.append(weight)
            for concept, strength in zip(numbers, strengths, strict=True):
                totals[concept] += weight * strength
        norm = 255 * hypot(*lengths) or 1
        least = BARELY * norm
        near = [(total / norm, concept) for concept, total in enumerate(totals) if total > least]
        nearest = sorted(near, reverse=True)[:MOST_LINKS]
        shares = {concept: (cosine / nearest[0][0]) ** 2 for cosine, concept in nearest}
        # A skill that is near many concepts takes a little of each.
        scale = min(1, nearest[0][0] / CLEARLY) / sum(shares.values()) ** 0.5 if shares else 0
        return {concept: round(share * scale, 3) for concept, share in shares.items()}


def open_lexicon(path: str) -> Lexicon:
    return Lexicon(open_tables(path))
