"""Prepares a regular expression when its file changes, so that most messages need not run it."""

import math
import re
import warnings
from collections import defaultdict
from re import _parser  # type: ignore[attr-defined]  # No public module gives a pattern's syntax tree.
from typing import Any

import regex

from router.rules.matching import Pattern

LONGEST_PATTERN = 4_000
# `regex` writes out each required repetition as it compiles, and no time-out covers that.
MOST_WRITTEN_OUT = 5_000
# A search that cannot take more steps than this is over in a few hundredths of a second, and needs no time-out.
MOST_STEPS = 5_000_000
_LENGTHS = [round(25 * 1.5**step) for step in range(18)]
_REPEATS = (_parser.MAX_REPEAT, _parser.MIN_REPEAT, _parser.POSSESSIVE_REPEAT)
_LOOKAROUNDS = (_parser.ASSERT, _parser.ASSERT_NOT)

Tree = Any  # A sequence of (operator, operand), as the standard library parses a pattern.


def prepared(source: str) -> Pattern:
    """Raises ValueError, with a cause that completes "the pattern ...". Patterns ignore case."""
    if len(source) > LONGEST_PATTERN:
        raise ValueError(f"is longer than {LONGEST_PATTERN:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):  # About what `[[` may mean in a later Python.
            tree = _parser.parse(source, re.IGNORECASE)
        if _size_written_out(tree) > MOST_WRITTEN_OUT:
            raise ValueError("repeats too many times")
        regex.compile(source, regex.IGNORECASE)
        longest_quick = _longest_quick(tree) if _suits_re(source) else -1
        return source, _needed_literals(tree), longest_quick
    except (re.error, regex.error, OverflowError, RecursionError) as error:
        raise ValueError(f"is not a regular expression: {error}") from error


def _suits_re(source: str) -> bool:
    """It lacks look-behinds of varying width, and warns of what `[[` may mean one day."""
    try:
        with warnings.catch_warnings(action="error"):
            re.compile(source, re.IGNORECASE)
    except (re.error, Warning):
        return False
    return True


def _parts(operator: object, operand: Any) -> list[Tree]:
    """The patterns inside one element."""
    if operator is _parser.BRANCH:
        return list(operand[1])
    if operator is _parser.GROUPREF_EXISTS:
        return [part for part in operand[1:] if part]
    if operator is _parser.ATOMIC_GROUP:
        return [operand]
    if operator in (_parser.SUBPATTERN, *_REPEATS, *_LOOKAROUNDS):
        return [operand[-1]]
    return []


def _size_written_out(tree: Tree) -> int:
    size = 0
    for operator, operand in tree:
        times = operand[0] + 1 if operator in _REPEATS else 1
        size += 1 + times * sum(map(_size_written_out, _parts(operator, operand)))
    return size


def _needed_literals(tree: Tree) -> list[list[str]]:
    """Every match holds one literal of each group. The group that rules out most comes first."""
    groups: list[list[str]] = []
    run = ""
    for operator, operand in tree:
        if operator is _parser.LITERAL:
            run += chr(operand).casefold()
            continue
        if run:
            groups.append([run])
            run = ""
        if operator is _parser.SUBPATTERN or (operator in _REPEATS and operand[0] > 0):
            groups += _needed_literals(operand[-1])
        elif operator is _parser.BRANCH:
            alternatives = [_needed_literals(part) for part in operand[1]]
            if all(alternatives):
                groups.append([literal for needed in alternatives for literal in needed[0]])
    if run:
        groups.append([run])
    return sorted(groups, key=lambda literals: -min(map(len, literals)))


def _longest_quick(tree: Tree) -> int:
    is_anchored = list(tree[:1]) == [(_parser.AT, _parser.AT_BEGINNING)] and not tree.state.flags & re.MULTILINE
    longest = 0
    for length in _LENGTHS:
        starts = 1 if is_anchored else length
        if starts * _ways(tree, length) > MOST_STEPS:
            break
        longest = length
    return longest


def _ways(tree: Tree, length: int) -> float:
    """At most how many ways a backtracking engine tries, from one place in a text of that length."""
    ways = 1.0
    for operator, operand in tree:
        if operator is _parser.BRANCH:
            ways *= _ways_to_branch(operand[1], length)
        elif operator in _REPEATS:
            least, most, body = operand
            ways *= _ways_to_repeat(_ways(body, length), min(most, least + length))
        elif operator is _parser.GROUPREF:
            ways *= length
        else:
            ways *= sum(_ways(part, length) for part in _parts(operator, operand)) or 1
    return ways


def _ways_to_branch(alternatives: list[Tree], length: int) -> float:
    """Alternatives that open with different letters exclude each other."""
    by_opening: dict[str, float] = defaultdict(float)
    unlettered = 0.0
    for alternative in alternatives:
        if len(alternative) and alternative[0][0] is _parser.LITERAL:
            by_opening[chr(alternative[0][1]).casefold()] += _ways(alternative, length)
        else:
            unlettered += _ways(alternative, length)
    return unlettered + max(by_opening.values(), default=0)


def _ways_to_repeat(ways_once: float, times: int) -> float:
    if ways_once == 1:
        return times + 1
    if times * math.log(ways_once) > math.log(MOST_STEPS):
        return math.inf
    return sum(ways_once**done for done in range(times + 1))
