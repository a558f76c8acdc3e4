"""A request and its context as weighted terms."""

from math import hypot, log

from router.index import BACKGROUND_SKILLS, rare_pair_holders
from router.index.lexicon import Concepts
from router.index.library import Library
from router.jobs import Chances
from router.language.frequency import PROPER, frequency, may_be_typo
from router.language.request import Request, read_request
from router.language.terms import file_words, key_of, split_camel_case, stands_alone, stems, terms, words
from router.language.wordlists import entries
from router.learning.memory import Memory
from router.storage.tables import Postings

PAIR_WEIGHT = 0.6
IDEOGRAPH_WEIGHT = 0.25
MOST_STEMS = 64
MOST_CONTEXT_STEMS = 14
# Each older file or message counts this much of the one after it.
FADE = 0.7


class Term:
    __slots__ = ("concepts", "holders", "key", "lexicon_weight", "text", "weight")

    def __init__(self, text: str, key: int, holders: Postings, weight: float) -> None:
        self.text = text
        self.key = key
        self.holders = holders
        self.weight = weight
        self.concepts: Concepts = {}
        self.lexicon_weight = 0.0


class Context:
    """What came before the message, oldest first. It serves one library."""

    def __init__(self, files: list[str] | None = None, messages: list[str] | None = None, reply: str = "") -> None:
        self.reply = reply  # The agent's last.
        self.files = (files or [])[-8:]
        self.messages = (messages or [])[-3:]
        self.terms: dict[str, list[Term]] = {}  # These two are set by the first query that reads them.
        self.concepts: dict[str, Concepts] = {}


class Query:
    def __init__(self, request: Request, jobs: Chances, context: Context, library: Library, memory: Memory) -> None:
        self.jobs = jobs
        self.memory = memory
        self.lexicon = library.lexicon
        self._index = library.index
        self.corrections = self._corrections(request, library)
        meant = {typed: word.split() for typed, word in self.corrections.items()}
        clauses = [[part for word in clause for part in meant.get(word, [word])] for clause in request.clauses]
        said = [word for clause in clauses for word in clause]
        self.written = request.written.strip()
        self.words = list(said)  # Every word read, for showing stems as they were written.
        found = dict.fromkeys(term for clause in clauses for term in terms(clause))
        self.stems = self._rarest({term: 1.0 for term in found if " " not in term}, MOST_STEMS)
        self.stems_of = self._pairs([term for term in found if " " in term])
        self.pairs = list(self.stems_of)
        self.shares = {term: memory.share_with(term.text) for term in self.stems}
        # Use is learnt on the terms, and on two more that stand for the request as a whole and for its job.
        self.whole = f"={' '.join(sorted([term.text for term in self.stems]))}"
        self.job = f"job:{max(self.jobs, key=self.jobs.__getitem__, default='')}"
        self.texts = [term.text for term in self.stems + self.pairs]
        if self.texts:
            self.texts += [self.whole, self.job]
        self.learnt = memory.learnt.votes(self.texts)
        # Terms that no skill holds still count here, so a mostly foreign request matches weakly.
        self.norm = hypot(*(term.weight for term in self.stems + self.pairs))
        self.mass = sum(term.weight for term in self.stems)
        self.as_products = [(term, term.weight * frequency(term.text).proper) for term in self.stems]
        self.products = {term for term in self.stems if frequency(term.text).proper >= PROPER}
        self.names_a_product = any(map(self._is_a_skills_product, self.products))
        self.stem_text = f" {' '.join(stems(said))} "
        self.verb = "".join(stems([word for word in said if word in entries("task_verbs")])[:1])
        if not context.terms:  # Each part of a message is read in the same context.
            context.terms = {
                "recent_files": self._faded([file_words(path) for path in context.files]),
                "recent_topic": self._faded([read_request(message).words for message in context.messages]),
            }
            context.concepts = _concepts_by_source(context.terms)
        in_message = {
            "files": self._faded([[word for path in request.files[:8] for word in file_words(path)]]),
            "pasted": self._faded([words(request.mentioned)]),
        }
        self.around = in_message | context.terms
        self.is_under_way = bool(context.files or context.messages)
        self.in_play = {term.text for found in (self.stems, *self.around.values()) for term in found}
        # How strongly the request, and each thing around it, speaks of each concept.
        self.concepts = _concepts_of(self.stems + self.pairs)
        self.terms_about = _terms_by_concept(self.stems + self.pairs)
        self.best_concept = max(self.concepts.values(), default=0)
        self.concepts_around = _concepts_by_source(in_message) | context.concepts

    def _is_a_skills_product(self, term: Term) -> bool:
        return frequency(term.text).is_known and bool(term.holders[1])

    def _corrections(self, request: Request, library: Library) -> dict[str, str]:
        # A capital marks a name, except at the start.
        typed = {token.strip(".,;:!?()") for token in (*request.tokens, "".join(request.tokens[:1]).lower())}
        unknown = [
            word
            for word in dict.fromkeys(request.words[:100])
            if word in typed and may_be_typo(word) and not library.holds(stems([word])[0])
        ]
        joined = _joined_words(request, library)
        if not unknown:
            return joined
        from router.language.spelling import corrections  # Most messages have no typo.

        return corrections(unknown, [*self._index.layers, self.lexicon.tables]) | joined

    def _faded(self, texts: list[list[str]]) -> list[Term]:
        self.words += [word for text in texts for word in text]
        shares = {stem: FADE ** (len(texts) - 1 - at) for at, text in enumerate(texts) for stem in stems(text)[:40]}
        return self._rarest(shares, MOST_CONTEXT_STEMS)

    def _rarest(self, shares: dict[str, float], most: int) -> list[Term]:
        weighted = []
        for stem, share in shares.items():
            share *= IDEOGRAPH_WEIGHT if stands_alone(stem[0]) else 1
            key, holders, rarity = self._index.stems[stem]
            weighted.append((Term(stem, key, holders, share * rarity), share))
        weighted.sort(key=lambda pair: -pair[0].weight)
        return [self._with_concepts(term, share) for term, share in weighted[:most]]

    def _pairs(self, texts: list[str]) -> dict[Term, list[str]]:
        """Each with its two stems."""
        rarity = {term.text: self._index.stems[term.text][2] for term in self.stems}
        pairs: dict[Term, list[str]] = {}
        for text in texts:
            first, second = text.split()
            if first in rarity and second in rarity and len(pairs) < MOST_STEMS:
                key = key_of(text)
                holders = self._index.skills_holding(key)
                count = max(holders[0], rare_pair_holders(self._index.size))
                own = log((self._index.size + BACKGROUND_SKILLS) / (count + 0.5))
                weight = PAIR_WEIGHT * (rarity[first] + rarity[second] + 2 * own) / 4
                pairs[self._with_concepts(Term(text, key, holders, weight), PAIR_WEIGHT)] = [first, second]
        return pairs

    def _with_concepts(self, term: Term, share: float) -> Term:
        specificity, term.concepts = self.lexicon.concepts(term.text)
        term.lexicon_weight = (term.weight + share * specificity) / 2
        return term


def plain_query(request: Request, library: Library) -> Query:
    """By its words alone: with no job, no context and nothing learnt."""
    return Query(request, {}, Context(), library, Memory())


def _joined_words(request: Request, library: Library) -> dict[str, str]:
    """Reads "ReleaseNotes" as two words. "GitHub" is one, since a skill or the dictionary has it."""
    found = {}
    for token in request.tokens[:100]:
        bare = token.strip(".,;:!?()")
        if not bare.isalpha() or not bare.isascii() or bare[1:].islower():
            continue
        split, joined = split_camel_case(bare), "".join(stems([bare.lower()]))
        if split != bare and joined and not library.holds(joined) and not frequency(joined).is_known:
            found[bare.lower()] = split.lower()
    return found


def _concepts_by_source(sources: dict[str, list[Term]]) -> dict[str, Concepts]:
    return {source: _concepts_of(found) for source, found in sources.items()}


def _terms_by_concept(found: list[Term]) -> dict[int, list[Term]]:
    about: dict[int, list[Term]] = {}
    for term in found:
        for concept in term.concepts:
            about.setdefault(concept, []).append(term)
    return about


def _concepts_of(found: list[Term]) -> Concepts:
    totals: Concepts = {}
    for term in found:
        weight = term.lexicon_weight
        for concept, strength in term.concepts.items():
            totals[concept] = totals.get(concept, 0.0) + weight * strength
    return totals
