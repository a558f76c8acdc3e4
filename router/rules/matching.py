"""Which rules a message and its files set off."""

import os

from router.rules.search import Pattern, Searcher, Word, folded, holds_word, may_match
from router.text import with_tilde

# With the name that it matches as a bare word in a message, such as "Dockerfile".
Glob = tuple[Pattern, str | None]
# A rule as it is cached: line, skill, is_never, priority, words, patterns, globs and exclusions.
Row = tuple[int, str, bool, int, list[Word], list[Pattern], list[Glob], list[Pattern]]

# Of a longer message, the two ends are searched.
LONGEST_SEARCHED = 100_000
LONGEST_PATH = 300
RECENT_FILE = "recent_file"
_PRODUCTS = frozenset(f"{name}.js" for name in "node next nuxt nest vue react three d3 chart express".split())
_SEPARATORS = str.maketrans(dict.fromkeys("\"'`“”‘’<>,;，。、：；（）「」？！", " "))


class Rule:
    def __init__(self, path: str, row: Row) -> None:
        self.path = path
        self.line, self.skill, self.is_never, self.priority = row[:4]
        self.words, self.patterns, self.globs, self.exclusions = row[4:]

    @property
    def place(self) -> str:
        return place_in(self.path, self.line)


def place_in(path: str, line: int) -> str:
    return f"{with_tilde(path)}, line {line}"


class Firing:
    def __init__(self, rule: Rule, trigger: str) -> None:
        self.rule = rule
        self.trigger = trigger  # "word", "pattern", "named_file" or RECENT_FILE.


class _Files:
    def __init__(self, paths: list[str], roots: list[str]) -> None:
        self.spellings = [_spellings(path, roots) for path in paths]  # For each file.
        self.caseless = "\n".join(["\n".join(spellings) for spellings in self.spellings]).casefold()


def _spellings(path: str, roots: list[str]) -> list[str]:
    """From each root that holds it, or else as it is given. A relative path starts at the first root."""
    path = path.replace("\\", "/").removeprefix("./")
    whole = os.path.join(roots[0], path).replace("\\", "/")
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
