"""A rule as its file is being read, whichever the format."""

import marshal
import zlib
from dataclasses import dataclass, field

from router.rules.dialects import from_glob
from router.rules.matching import Glob, Pattern, Row, Word, folded
from router.rules.patterns import prepared
from router.text import quoted

PRIORITIES = ("critical", "high", "medium", "low")
LONGEST_SHOWN = 60
MOST_PATTERNS = 1_000


class BadRule(Exception):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


class TooManyPatterns(Exception):
    def __init__(self, line: int) -> None:
        super().__init__(f"the file has over {MOST_PATTERNS:,} patterns and globs. The rules from here are skipped")
        self.line = line


class Allowance:
    """Prepares one file's patterns, as many as can be before the hook must answer."""

    def __init__(self) -> None:
        self._left = MOST_PATTERNS

    def prepare(self, source: str, line: int, written: str) -> Pattern:
        if not self._left:
            raise TooManyPatterns(line)
        self._left -= 1
        if not written.strip():
            raise BadRule(line, "a pattern is empty")
        try:
            return prepared(source)
        except ValueError as error:
            raise BadRule(line, f"the pattern {shown(written)} {error}") from error


@dataclass
class Draft:
    line: int
    allowance: Allowance
    skills: list[str] = field(default_factory=list)
    is_never: bool = False
    priority: int = PRIORITIES.index("medium")
    words: list[Word] = field(default_factory=list)
    patterns: list[Pattern] = field(default_factory=list)
    globs: list[Glob] = field(default_factory=list)
    exclusions: list[Pattern] = field(default_factory=list)

    @property
    def has_triggers(self) -> bool:
        return bool(self.words or self.patterns or self.globs)

    def cues(self) -> tuple[str, ...]:
        """Texts of which a message or its files hold at least one, if the rule fires."""
        cues = [spelling for spelling, _, _ in self.words]
        for pattern in self.patterns:
            cues += _rarest_literals(pattern)
        for glob, _ in self.globs:
            # Of a path, only one name is sure to be written in one piece.
            cues += [max(literal.split("/"), key=len) for literal in _rarest_literals(glob)]
        return tuple(dict.fromkeys(cues))

    def add_word(self, word: str, line: int) -> None:
        """A star at either end lets the word go on there."""
        spelling = folded(word.strip("*"))
        if not spelling:
            raise BadRule(line, "a word is empty")
        self.words.append((spelling, not word.startswith("*"), not word.endswith("*")))

    def add_substring(self, text: str, line: int) -> None:
        """A space at either end is how people keep a short keyword out of longer words."""
        if not folded(text):
            raise BadRule(line, "a keyword is empty")
        self.words.append((folded(text), text[0].isspace(), text[-1].isspace()))

    def add_pattern(self, source: str, line: int, written: str) -> None:
        self.patterns.append(self.allowance.prepare(source, line, written))

    def add_glob(self, glob: str, line: int) -> None:
        if glob.startswith("!"):
            self.add_exclusion(glob[1:], line)
        else:
            self.globs.append((self.allowance.prepare(from_glob(glob), line, glob), _bare_name(glob)))

    def add_exclusion(self, glob: str, line: int) -> None:
        self.exclusions.append(self.allowance.prepare(from_glob(glob), line, glob))


def _rarest_literals(pattern: Pattern) -> list[str]:
    groups = pattern[1]
    return groups[0] if groups else [""]


def _bare_name(glob: str) -> str | None:
    """A word is a file's name only by its capitals ("Makefile", "BUILD") or its ending ("justfile")."""
    name = glob.removeprefix("**/").strip("*")
    return name if name.isalnum() and (not name.islower() or name.endswith("file")) else None


def shown(text: str) -> str:
    return quoted(text, LONGEST_SHOWN)


@dataclass
class Reading:
    """What a file holds."""

    rows: list[Row] = field(default_factory=list)
    problems: list[tuple[int, str]] = field(default_factory=list)  # Each with its line.
    unused_keys: list[str] = field(default_factory=list)

    def add(self, rule: Draft) -> None:
        triggers = rule.words, rule.patterns, rule.globs, rule.exclusions
        for skill in rule.skills:
            fields = rule.line, skill.removeprefix("/"), rule.is_never, rule.priority, *triggers
            self.rows.append((rule.cues(), zlib.compress(marshal.dumps(fields))))
