"""Searches text for a rule's words and patterns, in bounded time."""

import _sre  # The engine behind `re`, which itself takes 7 ms to import.
import marshal
import time

from router.language.terms import normalised

# A regular expression as patterns.py prepares it: its source; groups of literals, of which a match holds one from
# each group; the longest text on which it is sure to be quick; and its compiled program.
Pattern = tuple[str, list[list[str]], int, bytes]
# The text, and whether a word must begin at its start and end at its end.
Word = tuple[str, bool, bool]

PATTERN_SECONDS = 0.025
# Once a message has taken so long, each further pattern gets only a glance, and in the end none is tried.
HURRY_AFTER, GLANCE_SECONDS, STOP_AFTER = 0.1, 0.001, 0.3


def folded(text: str) -> str:
    """As words are compared: without case, and with one space for any gap."""
    return " ".join(normalised(text).casefold().split())


def holds_word(text: str, word: Word) -> bool:
    """`text` is folded."""
    spelling, must_begin, must_end = word
    start = text.find(spelling)
    while start >= 0:
        end = start + len(spelling)
        if not (must_begin and _is_inside_word(text, start)) and not (must_end and _is_inside_word(text, end)):
            return True
        start = text.find(spelling, start + 1)
    return False


def _is_inside_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and _is_spaced_letter(text[at - 1]) and _is_spaced_letter(text[at])


def _is_spaced_letter(character: str) -> bool:
    """The scripts from Thai onwards mostly put no space between words, or none before a particle."""
    return character.isalnum() and (character < "\u0e00" or "\u1e00" <= character < "\u2000")


def may_match(pattern: Pattern, caseless: str) -> bool:
    """Whether the casefolded text holds the literals that a match needs."""
    holds = caseless.__contains__
    for literals in pattern[1]:  # noqa: SIM110 (a generator would double the cost of a rule that does not match)
        if not any(map(holds, literals)):
            return False
    return True


class Searcher:
    """Shares one message's time among the patterns."""

    def __init__(self) -> None:
        self._spent = 0.0

    def finds(self, pattern: Pattern, text: str) -> bool:
        """Raises TimeoutError."""
        source, _, longest_quick, program = pattern
        if self._spent > STOP_AFTER:
            raise TimeoutError
        is_hurried = self._spent > HURRY_AFTER
        if len(text) < longest_quick and not is_hurried:
            started = time.thread_time()
            found = _sre.compile(source, *marshal.loads(program)).search(text)
            self._spent += time.thread_time() - started
            return bool(found)

        import regex  # It can be timed out, unlike `re`, but takes 20 ms to import.

        started = time.thread_time()
        try:
            timeout = GLANCE_SECONDS if is_hurried else PATTERN_SECONDS
            return bool(regex.search(source, text, regex.IGNORECASE, timeout=timeout))
        finally:
            self._spent += time.thread_time() - started
