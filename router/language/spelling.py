"""Corrects a typo to a word that the index holds. A real word is never corrected."""

from router.language.terms import key_of
from router.storage.tables import Tables

# A message with more unknown words than this is jargon or another language, not a slip of the finger.
MOST_TYPOS = 3


def near_keys(word: str) -> list[int]:
    """Two words one slip apart share one of these: the word itself, or the word less a letter."""
    return [key_of(word), *(key_of(word[:at] + word[at + 1 :]) for at in range(1, len(word)))]


def corrections(unknown: list[str], vocabularies: list[Tables]) -> dict[str, str]:
    found = {word: _correction(word, vocabularies) for word in unknown} if len(unknown) <= MOST_TYPOS else {}
    return {word: corrected for word, corrected in found.items() if corrected}


def _correction(word: str, vocabularies: list[Tables]) -> str:
    """The nearest word with the same first letter in the first vocabulary that has one, or ""."""
    keys = near_keys(word)
    for vocabulary in vocabularies:
        # Loading rapidfuzz doubles the hook's time, so it waits until some word is known to be near.
        if any(vocabulary.position("spelling.near", key) >= 0 for key in keys):
            from rapidfuzz import process
            from rapidfuzz.distance import OSA

            listed = f" {str(vocabulary.array('spelling.words'), 'ascii')}"
            # The list is sorted, so the words with this first letter stand together.
            alike = listed[listed.find(f" {word[0]}") : listed.rfind(f" {word[0]}") + 26].split()
            found = process.extract(
                word, [near for near in alike if near[0] == word[0]], scorer=OSA.distance, score_cutoff=1
            )
            if found:
                # People drop and swap letters more often than they add them.
                return max(
                    (near_word for near_word, _, _ in found), key=lambda w: (sorted(w) == sorted(word), len(w))
                )
    return ""
