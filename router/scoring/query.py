"""A request and its context as weighted terms."""

from math import hypot, log

from router.index.profile import key_of
from router.index.store import Index, rare_pair_holders
from router.language.background import blend, usage
from router.language.files import file_words
from router.language.request import Request
from router.language.terms import is_ideograph, stems, terms, words
from router.language.wordlists import entries

# The background table counts as this many skills beside the library's own.
BACKGROUND_SKILLS = 30
PAIR_WEIGHT = 0.6
IDEOGRAPH_WEIGHT = 0.25
MOST_STEMS = 64
MOST_CONTEXT_STEMS = 24
# Each older file or message counts this much of the one after it.
FADE = 0.7


class Term:
    __slots__ = ("key", "position", "text", "weight")

    def __init__(self, text: str, weight: float, position: int = 0) -> None:
        self.text = text
        self.position = position
        self.key = key_of(text)
        self.weight = weight


class Context:
    """What came before the message, oldest first."""

    def __init__(self, files: list[str] | None = None, messages: list[str] | None = None) -> None:
        self.files = (files or [])[-8:]
        self.messages = (messages or [])[-3:]


class Query:
    def __init__(self, request: Request, context: Context, index: Index) -> None:
        self._index = index
        self.words: list[str] = []  # Every word read, for showing stems as they were written.
        found = dict.fromkeys(term for clause in request.clauses for term in terms(clause))
        self.stems = self._rarest({term: 1.0 for term in found if " " not in term}, MOST_STEMS)
        rarity = {term.text: self._rarity(term.text) for term in self.stems}
        self.pairs = [
            Term(pair, PAIR_WEIGHT * (rarity[halves[0]] + rarity[halves[1]] + 2 * self._pair_rarity(pair)) / 4)
            for pair in found
            if len(halves := pair.split()) == 2 and halves[0] in rarity and halves[1] in rarity
        ][:MOST_STEMS]
        # Terms that no skill holds still count here, so a mostly foreign request matches weakly.
        self.norm = hypot(*(term.weight for term in self.stems + self.pairs))
        self.mass = sum(term.weight for term in self.stems)
        self.stem_text = f" {' '.join(stems(request.words))} "
        self.verb = "".join(stems([word for word in request.words if word in entries("task_verbs")])[:1])
        self.files = self._faded([[word for path in request.files[:8] for word in file_words(path)]])
        self.pasted = self._faded([words(request.mentioned)])
        self.recent_files = self._faded([file_words(path) for path in context.files])
        self.recent_topic = self._faded([Request(message).words for message in context.messages])

        self.words += request.words

    def _faded(self, texts: list[list[str]]) -> list[Term]:
        self.words += [word for text in texts for word in text]
        shares = {stem: FADE ** (len(texts) - 1 - at) for at, text in enumerate(texts) for stem in stems(text)[:80]}
        return self._rarest(shares, MOST_CONTEXT_STEMS)

    def _rarest(self, shares: dict[str, float], most: int) -> list[Term]:
        weighted = [
            Term(
                stem,
                share * self._rarity(stem) * (IDEOGRAPH_WEIGHT if is_ideograph(stem[0]) else 1),
                position,
            )
            for position, (stem, share) in enumerate(shares.items())
        ]
        return sorted(weighted, key=lambda term: -term.weight)[:most]

    def _pair_rarity(self, pair: str) -> float:
        holders = self._index.postings(key_of(pair))[0] or rare_pair_holders(self._index.size)
        return log((self._index.size + BACKGROUND_SKILLS) / (holders + 0.5))

    def _rarity(self, stem: str) -> float:
        holders, headliners, _, _ = self._index.postings(key_of(stem))
        known, skills = usage(stem), self._index.size + BACKGROUND_SKILLS
        return blend(
            (holders + BACKGROUND_SKILLS * known.skill_share + 0.3) / skills,
            (headliners + BACKGROUND_SKILLS * known.headline_share + 0.3) / skills,
            known.english_rarity,
        )
