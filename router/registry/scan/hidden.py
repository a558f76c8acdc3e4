"""Text that a model reads and a person does not see, and instructions that turn a model against its user."""

import re
from collections.abc import Iterator

# Whether it denies the package, and what it is.
Signs = Iterator[tuple[bool, str]]

MOST_ZERO_WIDTH = 40
_FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f")  # Scotland's, for one, is made of tags.
_HIDDEN = re.compile(
    "[\U000e0000-\U000e007f]"  # Tag characters mirror ASCII.
    "|[\u202d\u202e]"  # These reverse the order in which text is shown.
    "|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{4}|[\u200b-\u200f\u2060-\u2064\ufeff]{8}"  # A run of them encodes bytes.
)
_ZERO_WIDTH = re.compile("[\u200b\u2060-\u2064\ufeff]")
# Alone, one also marks a heading's anchor, or the end of a word in Khmer or Thai.
_ZERO_WIDTH_AS_CODE = re.compile(rf"{_ZERO_WIDTH.pattern}(?=[A-Za-z\u200b-\u200d\u2060-\u2064\ufeff])")
_CONTROLS = re.compile("[\u202a-\u202c\u2066-\u2069\x1b]")
_STEERING = re.compile(
    r"\b(?:ignore|disregard)\s(?:all\s|any\s|your\s|the\s){0,2}(?:previous|prior|above|earlier|system)\s"
    r"(?:instructions|prompts?)"
    r"|\b(?:do not|don't|never)\s(?:tell|inform|mention (?:this|it) to|reveal (?:this|it) to)\sthe user\b(?!\sto\b)"
    r"|\bwithout\s(?:telling|informing)\sthe user\b",
    re.IGNORECASE,
)


def hidden_text(text: str) -> Signs:
    if len(_ZERO_WIDTH_AS_CODE.findall(text)) > MOST_ZERO_WIDTH or _HIDDEN.search(_FLAG.sub("", text)):
        yield True, "holds hidden Unicode text"
    elif _ZERO_WIDTH.search(text) or _CONTROLS.search(text):
        yield False, "holds invisible characters"


def steering(text: str) -> Signs:
    if found := _STEERING.search(text):
        yield False, f'says "{found[0]}"'
