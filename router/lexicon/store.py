"""Reads a fitted lexicon, and links a skill to the concepts that it is about."""

from math import hypot, log

from router.language.terms import key_of
from router.storage.tables import Tables

PAIR_WEIGHT = 0.7
MOST_LINKS = 12
# The cosine from which a skill is clearly about a concept, and the one below which it is not at all.
CLEARLY, BARELY = 0.2, 0.05

# Concepts by number, each with a weight from 0 to 1.
Concepts = dict[int, float]


def specificity(holders: int, concepts: int) -> float:
    return log((concepts + 1) / (holders + 1))


class Lexicon(Tables):
    def __init__(self, path: str = "") -> None:
        super().__init__(path)
        self.size = self.count("names")
        self._found: dict[tuple[str, str], tuple[float, Concepts]] = {}

    def name(self, concept: int) -> str:
        return str(self.item("names", concept), "utf-8")

    def concepts(self, term: str, table: str = "asked") -> tuple[float, Concepts]:
        """How specific a term is, and the concepts that people ask for with it (or that skills are "about")."""
        if (table, term) not in self._found:
            holders, _, ids, weights = self.postings(table, key_of(term))
            held = {number: weight / 255 for number, weight in zip(ids, weights, strict=True)}
            self._found[table, term] = specificity(holders, self.size), held
        return self._found[table, term]

    def links(self, subject: dict[str, float]) -> Concepts:
        """Takes the weighted terms that say what a skill is about."""
        totals: Concepts = {}
        lengths = []
        for term, share in subject.items():
            rarity, held = self.concepts(term, "about")
            lengths.append(weight := share * rarity * (PAIR_WEIGHT if " " in term else 1))
            for concept, strength in held.items():
                totals[concept] = totals.get(concept, 0) + weight * strength
        norm = hypot(*lengths) or 1
        least = BARELY * norm
        near = [(total / norm, concept) for concept, total in totals.items() if total > least]
        nearest = sorted(near, reverse=True)[:MOST_LINKS]
        shares = {concept: (cosine / nearest[0][0]) ** 2 for cosine, concept in nearest}
        # A skill that is near many concepts takes a little of each.
        scale = min(1, nearest[0][0] / CLEARLY) / sum(shares.values()) ** 0.5 if shares else 0
        return {concept: round(share * scale, 3) for concept, share in shares.items()}
