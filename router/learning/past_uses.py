"""Adds many dated invocations to a project's learnt terms, in one write."""

import time
from collections import defaultdict
from dataclasses import dataclass

from router.learning.learnt import (
    CORRECTION_VOTES,
    KEPT_SECONDS,
    MOST_VOTES,
    TERMS_AFTER_A_CUT,
    USE_VOTES,
    Learnt,
    parse_line,
    read_lines,
    write_lines,
)
from router.storage.documents import data_lock

# By hashed term and skill: the votes, and when the last was cast.
Votes = dict[tuple[str, str], tuple[int, int]]


@dataclass
class PastUse:
    skill: str
    at: int
    terms: list[str]
    whole_term: str


class PastLearnt(Learnt):
    def take_uses(self, uses: list[PastUse]) -> int:
        """Returns how many of them changed something.

        A term gets the greater of its stored votes and those of these uses, not their sum: the hook or an earlier
        replay may have counted the same ones. No vote against is changed, and no stored term is pushed out.
        """
        now = int(time.time())
        with data_lock():
            self._lines = read_lines(self._file)
            rows = [parse_line(line, self._file) for line in self._lines]
            stored = {(term, skill): (votes, at) for term, votes, at, skill in rows if now - at < KEPT_SECONDS}
            wanted = [use for use in uses if now - use.at < KEPT_SECONDS and not self._was_corrected(use, now)]
            changed = _raise_votes(stored, wanted)
            if changed:
                lines = [f"{term}\t{votes}\t{at}\t{skill}" for (term, skill), (votes, at) in stored.items()]
                self._lines = sorted(lines)
                write_lines(self._file, self._lines)
        return changed

    def _was_corrected(self, use: PastUse, now: int) -> bool:
        """Whether this very request stands against the skill, or firmly for another."""
        for line in self._lines_of(use.whole_term):
            _, votes, at, skill = parse_line(line, self._file)
            is_against = votes < 0 if skill == use.skill else votes >= CORRECTION_VOTES
            if is_against and now - at < KEPT_SECONDS:
                return True
        return False


def _raise_votes(stored: Votes, uses: list[PastUse]) -> int:
    """Newest first, while there is room."""
    counted: dict[tuple[str, str], int] = defaultdict(int)
    changed = 0
    for use in sorted(uses, key=lambda use: -use.at):
        keys = {(term, use.skill) for term in use.terms}
        new = [key for key in keys if key not in stored]
        if new and len(stored) + len(new) > TERMS_AFTER_A_CUT:
            continue
        has_changed = False
        for key in keys:
            counted[key] = min(MOST_VOTES, counted[key] + USE_VOTES)
            votes, at = stored.get(key, (0, 0))
            if 0 <= votes < counted[key]:
                stored[key] = counted[key], max(at, use.at)
                has_changed = True
        changed += has_changed
    return changed
