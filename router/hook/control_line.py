"""Reads what follows `/sm`. A control word followed only by skills' names is that control; the rest describes."""

from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property

from router.catalog import bare_name
from router.index.library import Library
from router.language.frequency import is_real_word
from router.language.terms import stems
from router.learning.history import is_pattern, matches
from router.text import first_word


class Takes(Enum):
    """What may follow a control word, besides skills' names and patterns."""

    NOTHING_ELSE = auto()
    SLIPS = auto()  # Misspelt names. Many tasks start with such a word, so a plain word after it makes a task.
    GUESSES = auto()  # Also any lone word, and a part of a name beside a whole one. Few tasks start so.


CONTROLS = {
    "": Takes.NOTHING_ELSE,
    "help": Takes.NOTHING_ELSE,
    "status": Takes.NOTHING_ELSE,
    "on": Takes.NOTHING_ELSE,
    "off": Takes.NOTHING_ELSE,
    "pause": Takes.NOTHING_ELSE,
    "undo": Takes.NOTHING_ELSE,
    "doctor": Takes.NOTHING_ELSE,
    "stats": Takes.SLIPS,
    "list": Takes.SLIPS,
    "teach": Takes.SLIPS,
    "why": Takes.GUESSES,
    "wrong": Takes.GUESSES,
    "mute": Takes.GUESSES,
    "unmute": Takes.GUESSES,
}
MOST_WORDS = 500
LONGEST_WORD = 200
MOST_WORDS_IN_A_NAME = 8
SHORTEST_PART = 3
_QUOTES = "\"'“”‘’`"
_STOPS = ".?!:;"
_CONJUNCTIONS = ("and", "&")


class ControlLine:
    def __init__(self, word: str, names: list[str], options: list[str]) -> None:
        self.word = word
        self.names = names  # Skills' own names; patterns, and names that are no skill's, as they were typed.
        self.options = options


def read_control(line: str, library: Library, muted: Iterable[str]) -> ControlLine | None:
    """None for a description. What is `muted` counts as a name, since the skill may have been removed."""
    typed, rest = first_word(line)
    word = typed.lower().rstrip(f",{_STOPS}") or typed
    words = rest.replace(",", " ").split(None, MOST_WORDS)
    if word not in CONTROLS or len(words) > MOST_WORDS:
        return None

    options = [each for each in words if each.startswith("--")]
    words = [_unwrapped(each) for each in words if not each.startswith("--")]
    if word == "why" and len(words) > 1 and words[0].lower() == "not":
        words = words[1:]
    known = _KnownNames(library, muted)
    names, unknown = _split_into_names(words, known)
    # No task starts with an option, whatever follows it.
    if unknown and not rest.startswith("--") and not _meant_as_names(unknown, names, CONTROLS[word], known):
        return None
    return ControlLine(word, list(dict.fromkeys(names)), options)


def _unwrapped(word: str) -> str:
    """Without the quotes, and the slash or sigil, that people type around a name."""
    return word[:LONGEST_WORD].strip(_QUOTES).lstrip("/$@") or word[:LONGEST_WORD]


class _KnownNames:
    def __init__(self, library: Library, muted: Iterable[str]) -> None:
        self._library = library
        self._muted = {name.lower(): name for name in muted}

    @cached_property
    def _all(self) -> list[str]:
        return [name.lower() for name in self._library.names()]

    def spelled(self, typed: str) -> str:
        """The name or the pattern that this is, or nothing."""
        for spelling in (typed, typed.rstrip(_STOPS + _QUOTES)):
            if spelling.lower() in self._muted:
                return self._muted[spelling.lower()]
            if spelling and (profile := self._library.find(spelling)):
                return profile.name
        if " " in typed:
            return ""
        # A question mark or a bracket is more often punctuation than a pattern.
        if "*" in typed or (is_pattern(typed) and any(matches(name, typed) for name in self._all)):
            return typed
        return ""

    def has_part(self, typed: str) -> bool:
        return len(typed) >= SHORTEST_PART and any(typed.lower() in name for name in self._all)

    def has_slip(self, typed: str) -> bool:
        from rapidfuzz.distance import OSA  # A large library, which names that are found never need.

        if any(map(_is_function_word, typed.split())):
            return False
        # With more slips, a short word beside a long name would pass for a part of it.
        most = 2 if " " in typed else max(1, len(typed) // 4)
        forms = [*self._all, *map(bare_name, self._all)]
        return any(OSA.distance(typed.lower(), form) <= most for form in forms)


def _split_into_names(words: list[str], known: _KnownNames) -> tuple[list[str], list[str]]:
    """All that the words name, in order, and those of them that are no skill's. A name may hold spaces."""
    names: list[str] = []
    unknown: list[str] = []
    while words:
        name, length = _longest_name(words, known)
        is_conjunction = bool(names) and len(words) > 1 and words[0].lower() in _CONJUNCTIONS
        if name:
            names.append(name)
        elif not is_conjunction:
            stray = words[0].rstrip(_STOPS) or words[0]
            names.append(stray)
            unknown.append(stray)
        words = words[length:]
    return names, unknown


def _longest_name(words: list[str], known: _KnownNames) -> tuple[str, int]:
    """The name that the words start with, if any, and how many of them to pass over."""
    for length in range(min(len(words), MOST_WORDS_IN_A_NAME), 0, -1):
        if name := known.spelled(" ".join(words[:length])):
            return name, length
    return "", 1


def _meant_as_names(unknown: list[str], names: list[str], takes: Takes, known: _KnownNames) -> bool:
    """Whether words that name no skill were meant to. Then the user gets an error, and no skill is invoked."""
    if takes is Takes.NOTHING_ELSE:
        return False
    if len(names) == 1:
        return takes is Takes.GUESSES or known.has_part(names[0]) or known.has_slip(names[0])
    if any(map(_is_function_word, unknown)):
        return False
    if known.has_slip(" ".join(unknown)):  # One name, such as `sql tuning` for sql-tuning.
        return True

    doubtful = [word for word in unknown if not known.has_slip(word)]
    if len(doubtful) == len(names):
        return False
    return all(_is_no_english(word) or (takes is Takes.GUESSES and known.has_part(word)) for word in doubtful)


def _is_function_word(word: str) -> bool:
    return word.isalpha() and not stems([word.lower()])


def _is_no_english(word: str) -> bool:
    """Shaped like a name, such as `pr-review`, or a run of letters that no dictionary has."""
    if "-" in word or ":" in word:
        return True
    return word.isascii() and word.isalpha() and not any(map(is_real_word, stems([word.lower()])))
