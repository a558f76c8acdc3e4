"""What the scorer knows of one skill. It does not depend on the rest of the library."""

import marshal
from bisect import bisect_left, bisect_right

from router.catalog import Entry, bare_name
from router.jobs import Chances
from router.language.frequency import frequency
from router.language.terms import key_of, words

# Bits that say where a term stands, and whether it is a single stem.
BODY, NAME, DESCRIPTION, TAUGHT, LEARNT, SINGLE = 0, 1, 2, 4, 8, 128
HEADLINE = NAME | DESCRIPTION | TAUGHT | LEARNT
# Weights are stored as bytes, this one meaning 1.
FULL_WEIGHT = 255
STACK_SHARE, NARROW_SHARE = 0.4, 0.05
# A message is like a near miss if they share this much of their words, by rarity.
LIKE_A_NEAR_MISS = 0.5

# Its kind, its text, its stems, and their summed rarity.
Phrase = tuple[str, str, tuple[str, ...], float]


class Profile:
    def __init__(self, entry: Entry, packed: bytes | memoryview) -> None:
        self.entry = entry
        self.name = entry.name
        self.packed = packed
        parts = marshal.loads(packed)
        self.keys = memoryview(parts["keys"]).cast("I")  # Sorted; weights and places follow their order.
        self.weights: bytes = parts["weights"]
        self.places: bytes = parts["places"]
        self.norm: float = parts["norm"]
        self.alias: str = parts["alias"]
        self.description: str = parts["description"]  # As much as a note quotes.
        self.paths: list[str] = parts["paths"]
        self.problem: str = parts["problem"]
        self.traits: tuple[str, ...] = parts["traits"]
        self._phrases: bytes | list[Phrase] = parts["phrases"]
        # All that scoring needs of the phrases, without unpacking them.
        self.phrase_kinds: list[str] = parts["phrase_kinds"]
        self.phrase_rarities = memoryview(parts["phrase_rarities"]).cast("d")
        self._phrased_keys = memoryview(parts["phrased_keys"]).cast("I")  # Sorted, once for each phrase.
        self._phrase_numbers = memoryview(parts["phrase_numbers"]).cast("I")
        self.name_stems: dict[str, float] = parts["name_stems"]  # Each with how far it names a product.
        self.concepts: dict[int, float] = parts["concepts"]  # The lexicon's concepts that it is about.
        self.jobs: Chances = parts["jobs"]
        self.scope: Chances = parts["scope"]
        # How much of its jobs it suits, from 0 to 1.
        self.breadth = (
            self.scope["general"] + STACK_SHARE * self.scope["stack"] + NARROW_SHARE * self.scope["narrow"]
        )
        self.taught: float = parts["taught"]  # From 0, untaught, to 1 with a full set of examples.
        self.wording: str = parts["wording"]  # The words that a typo may stand for.
        self.near_misses: list[Phrase] = parts.get("near_misses", [])  # Messages that it was taught to leave.
        self._description_stems: str | frozenset[str] = parts["description_stems"]

    # These two are unpacked on first use, which for most profiles never comes.
    @property
    def phrases(self) -> list[Phrase]:
        found: list[Phrase] = marshal.loads(self._phrases) if isinstance(self._phrases, bytes) else self._phrases
        self._phrases = found
        return found

    @property
    def description_stems(self) -> frozenset[str]:
        """The description's stems."""
        if isinstance(self._description_stems, str):
            self._description_stems = frozenset(self._description_stems.split())
        return self._description_stems

    def find(self, key: int) -> int:
        """The position of a term, or -1."""
        at = bisect_left(self.keys, key)
        return at if at < len(self.weights) and self.keys[at] == key else -1

    def phrases_holding(self, key: int) -> memoryview:
        """Their numbers."""
        return self._phrase_numbers[bisect_left(self._phrased_keys, key) : bisect_right(self._phrased_keys, key)]

    def spellings(self) -> list[str]:
        """The ways a person may write this skill's name."""
        return [name.lower() for name in (self.name, bare_name(self.name), self.alias) if name]

    def near_miss_like(self, stems: list[str], written: str) -> str:
        """The near miss that a message is like, and nearer to than to any example; or ""."""
        asked = set(stems)
        near = [(_likeness(asked, miss), miss) for miss in self.near_misses if not asked.isdisjoint(miss[2])]
        for likeness, (_, text, miss_stems, _) in sorted(near, reverse=True):
            if likeness < LIKE_A_NEAR_MISS:
                break
            if text == " ".join(words(written)):
                return text
            # A near miss shares the skill's subject, as every right request does. Only its other words tell.
            is_told_apart = not all(map(self._is_described_by, asked.intersection(miss_stems)))
            examples = (phrase for phrase in self.phrases if phrase[0] == "taught")
            if is_told_apart and all(_likeness(asked, example) < likeness for example in examples):
                return text
        return ""

    def _is_described_by(self, stem: str) -> bool:
        at = self.find(key_of(stem))
        return at >= 0 and bool(self.places[at] & (NAME | DESCRIPTION))

    def is_copy_of(self, other: "Profile") -> bool:
        """The same skill under another name, perhaps a version apart."""
        own, others = self.description_stems, other.description_stems
        shared = len(own & others)
        overlap = shared / (len(own) + len(others) - shared or 1)
        return overlap >= 0.7 or (overlap >= 0.4 and bare_name(self.name) == bare_name(other.name))

    def is_twin_of(self, other: "Profile") -> bool:
        """A copy that differs in name only by its prefix: `pdf` and `plugin:pdf`."""
        return bare_name(self.name) == bare_name(other.name) and self.is_copy_of(other)


def _likeness(asked: set[str], phrase: Phrase) -> float:
    """Dice's coefficient, with each stem weighed by its rarity."""
    shared = sum([frequency(stem).rarity for stem in phrase[2] if stem in asked])
    return 2 * shared / (sum([frequency(stem).rarity for stem in asked]) + phrase[3])
