"""A search phrase: all of the user's words that is ever searched with, stored, or sent anywhere."""

from router.language.terms import stems, words

SHORTEST, LONGEST = 3, 60
MOST_WORDS = 4


def normalised(phrase: str) -> str:
    """Of a longer text, the first four words that say something. Empty if too little of it is left."""
    said = [word for word in words(phrase[:1000]) if word.isascii()]
    if len(said) > MOST_WORDS:
        said = [word for word in said if stems([word])][:MOST_WORDS]
    while len(" ".join(said)) > LONGEST:
        said.pop()
    kept = " ".join(said)
    return kept if len(kept) >= SHORTEST else ""
