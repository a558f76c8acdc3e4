"""A search phrase: all of the user's words that is ever searched with, stored, or sent anywhere."""

from router.language.terms import words

SHORTEST, LONGEST = 3, 60


def normalised(phrase: str) -> str:
    """Empty if too little of it is left."""
    kept = " ".join(word for word in words(phrase[:1000]) if word.isascii())
    kept = kept if len(kept) <= LONGEST else kept[: LONGEST + 1].rpartition(" ")[0]
    return kept if len(kept) >= SHORTEST else ""
