"""What the scorer knows of one skill. It does not depend on the rest of the library."""

import marshal
from bisect import bisect_left
from zlib import crc32

from router.catalog.entry import Entry

# Bits that say where a term stands.
NAME, DESCRIPTION, BODY, SINGLE = 1, 2, 4, 128
HEADLINE = NAME | DESCRIPTION
# Weights are stored as bytes, this one meaning 1.
FULL_WEIGHT = 255

# Its kind, its text, its stems, and their summed rarity.
Phrase = tuple[str, str, tuple[str, ...], float]


def key_of(term: str) -> int:
    return crc32(term.encode())


class Profile:
    def __init__(self, entry: Entry, packed: bytes) -> None:
        self.entry = entry
        self.name = entry.name
        self.packed = packed
        parts = marshal.loads(packed)
        self.keys = memoryview(parts["keys"]).cast("I")  # Sorted; weights and places follow their order.
        self.weights: bytes = parts["weights"]
        self.places: bytes = parts["places"]
        self.norm: float = parts["norm"]
        self.alias: str = parts["alias"]
        self.problem: str = parts["problem"]
        self.traits: tuple[str, ...] = parts["traits"]
        self.phrases: list[Phrase] = parts["phrases"]
        self.gist: frozenset[str] = frozenset(parts["gist"].split())  # The description's stems.

    def find(self, key: int) -> int:
        """The position of a term, or -1."""
        at = bisect_left(self.keys, key)
        return at if at < len(self.weights) and self.keys[at] == key else -1

    def spellings(self) -> list[str]:
        """The ways a person may write this skill's name."""
        return [name.lower() for name in (self.name, bare_name(self.name), self.alias) if name]

    def is_copy_of(self, other: "Profile") -> bool:
        """The same skill under another name, perhaps a version apart."""
        overlap = len(self.gist & other.gist) / (len(self.gist | other.gist) or 1)
        return overlap >= (0.4 if bare_name(self.name) == bare_name(other.name) else 0.7)

    def is_twin_of(self, other: "Profile") -> bool:
        """A copy that differs in name only by its prefix: `pdf` and `plugin:pdf`."""
        return bare_name(self.name) == bare_name(other.name) and self.is_copy_of(other)


def bare_name(name: str) -> str:
    """A name without its plugin or folder prefix."""
    return name.rpartition(":")[2]
