"""Which rules a message and its files set off, found in bounded time."""

import marshal
import time
from zlib import decompress

from router.language.terms import normalised
from router.system.paths import joinpath
from router.text import with_tilde

# A regular expression as patterns.py prepares it: its source; groups of literals, of which a match holds one from
# each group; and the longest text on which it is sure to be quick, or -1 if `re` cannot run it.
Pattern = tuple[str, list[list[str]], int]
# The text, and whether a word must begin at its start and end at its end.
Word = tuple[str, bool, bool]
# With the name that it matches as a bare word in a message, such as "Dockerfile".
Glob = tuple[Pattern, str | None]
# A rule as it is cached: cues, without one of which it cannot fire; and the rest, left packed until one is seen.
Row = tuple[tuple[str, ...], bytes]

PATTERN_SECONDS = 0.025
# Once a message has taken so long, each further pattern gets only a glance, and in the end none is tried.
HURRY_AFTER, GLANCE_SECONDS, STOP_AFTER = 0.1, 0.001, 0.3
# Of a longer message, the two ends are searched.
LONGEST_SEARCHED = 100_000
LONGEST_PATH = 300
RECENT_FILE = "recent_file"
_PRODUCTS = frozenset(f"{name}.js" for name in "node next nuxt nest vue react three d3 chart express".split())
_SEPARATORS = str.maketrans(dict.fromkeys("\"'`“”‘’<>,;，。、：；（）「」？！", " "))


class Rule:
    line: int
    skill: str
    is_never: bool
    priority: int
    words: list[Word]
    patterns: list[Pattern]
    globs: list[Glob]
    exclusions: list[Pattern]

    def __init__(self, path: str, packed: bytes) -> None:
        self.path = path
        fields = marshal.loads(decompress(packed))
        self.line, self.skill, self.is_never, self.priority = fields[:4]
        self.words, self.patterns, self.globs, self.exclusions = fields[4:]

    @property
    def place(self) -> str:
        return place_in(self.path, self.line)


def place_in(path: str, line: int) -> str:
    return f"{with_tilde(path)}, line {line}"


class Firing:
    def __init__(self, rule: Rule, trigger: str) -> None:
        self.rule = rule
        self.trigger = trigger  # "word", "pattern", "named_file" or RECENT_FILE.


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
    return all(any(map(holds, literals)) for literals in pattern[1])


class Searcher:
    """Shares one message's time among the patterns."""

    def __init__(self) -> None:
        self._spent = 0.0

    def finds(self, pattern: Pattern, text: str) -> bool:
        """Raises TimeoutError."""
        source, _, longest_quick = pattern
        if self._spent > STOP_AFTER:
            raise TimeoutError
        is_hurried = self._spent > HURRY_AFTER
        if len(text) < longest_quick and not is_hurried:
            import re  # Only a message that holds all of a pattern's literals pays for it.

            started = time.thread_time()
            found = re.search(source, text, re.IGNORECASE)
            self._spent += time.thread_time() - started
            return bool(found)

        import regex  # It can be timed out, unlike `re`, but takes 20 ms to import.

        started = time.thread_time()
        try:
            timeout = GLANCE_SECONDS if is_hurried else PATTERN_SECONDS
            return bool(regex.search(source, text, regex.IGNORECASE, timeout=timeout))
        finally:
            self._spent += time.thread_time() - started


class _Files:
    def __init__(self, paths: list[str], roots: list[str]) -> None:
        self.spellings = [_spellings(path, roots) for path in paths]  # For each file.
        self.caseless = "\n".join(["\n".join(spellings) for spellings in self.spellings]).casefold()


def _spellings(path: str, roots: list[str]) -> list[str]:
    """From each root that holds it, or else as it is given. A relative path starts at the first root."""
    path = path.replace("\\", "/").removeprefix("./")
    whole = joinpath(roots[0], path).replace("\\", "/")
    from_roots = [whole.removeprefix(f"{root}/") for root in roots if whole.startswith(f"{root}/")]
    # The folders above the project are not its own: a project in ~/docs is not all under `docs/`.
    return list(set(from_roots)) or [path.removeprefix("/")]


def _tokens(text: str) -> set[str]:
    """Without the punctuation, and the line number, that a message puts round a file's name."""
    tokens = set()
    for token in set(text.translate(_SEPARATORS).split()):
        if token.isalnum():
            tokens.add(token)
        elif "://" not in token and len(token) <= LONGEST_PATH:
            bare = token.rpartition("](")[2].partition("#")[0].lstrip("([{@*").rstrip(")]}.:!?*")
            tokens.add(bare[:2] + bare[2:].partition(":")[0])  # A drive's colon stays.
    return tokens


def _is_file_name(token: str) -> bool:
    return ("." in token or "/" in token or "\\" in token) and token.lower() not in _PRODUCTS


class Subject:
    """A message and the files touched before it, as rules see them. Globs start at any of the `roots`."""

    def __init__(self, text: str, recent_files: list[str], roots: list[str]) -> None:
        if len(text) > LONGEST_SEARCHED:
            text = f"{text[: LONGEST_SEARCHED // 2]}\n{text[-LONGEST_SEARCHED // 2 :]}"
        self._text = text
        self._folded = folded(text)
        self._caseless = text.casefold()
        self._searcher = Searcher()
        # Wherever a rule's cue may be.
        self.everything = "\n".join([self._folded, self._caseless, *map(str.casefold, recent_files + roots)])
        self._tokens = _tokens(text)
        self._named = _Files([token for token in self._tokens if _is_file_name(token)], roots)
        self._recent = _Files(recent_files, roots)

    def trigger_of(self, rule: Rule) -> str:
        """What sets the rule off, or "". Raises TimeoutError if nothing did and a pattern was given up."""
        for word in rule.words:
            if word[0] in self._folded and holds_word(self._folded, word):
                return "word"
        was_slow = False
        for pattern in rule.patterns:
            try:
                if may_match(pattern, self._caseless) and self._searcher.finds(pattern, self._text):
                    return "pattern"
            except TimeoutError:
                was_slow = True
        trigger = self._file_trigger(rule) if rule.globs else ""
        if was_slow and not trigger:
            raise TimeoutError
        return trigger

    def _file_trigger(self, rule: Rule) -> str:
        for pattern, bare_name in rule.globs:
            if bare_name in self._tokens:
                return "named_file"
            if self._is_among(pattern, rule.exclusions, self._named):
                return "named_file"
        for pattern, _ in rule.globs:
            if self._is_among(pattern, rule.exclusions, self._recent):
                return RECENT_FILE
        return ""

    def _is_among(self, glob: Pattern, exclusions: list[Pattern], files: _Files) -> bool:
        if not files.spellings or not may_match(glob, files.caseless):
            return False
        for spellings in files.spellings:
            if self._fits(glob, spellings) and not any(self._fits(other, spellings) for other in exclusions):
                return True
        return False

    def _fits(self, glob: Pattern, spellings: list[str]) -> bool:
        return any(may_match(glob, path.casefold()) and self._searcher.finds(glob, path) for path in spellings)
