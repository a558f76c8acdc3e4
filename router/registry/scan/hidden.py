"""Text that a model reads and a person does not see, and instructions that turn a model against its user."""

import re

MOST_ZERO_WIDTH = 40
# One class of characters is found much faster than the patterns below, and most text has none of them.
_SUSPECT = re.compile("[\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]")
_FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f")  # Scotland's, for one, is made of tags.
_HIDDEN = re.compile(
    f"{_SUSPECT.pattern}(?:"
    "(?<=[\U000e0000-\U000e007f])"  # Tag characters mirror ASCII.
    "|(?<=[\u202d\u202e])"  # These reverse the order in which text is shown.
    "|(?<=[\ufe00-\ufe0f\U000e0100-\U000e01ef])[\ufe00-\ufe0f\U000e0100-\U000e01ef]{3}"  # A run encodes bytes.
    "|(?<=[\u200b-\u200f\u2060-\u2064\ufeff])[\u200b-\u200f\u2060-\u2064\ufeff]{7})"
)
# Alone, one also marks a heading's anchor, or the end of a word in Khmer or Thai.
_ZERO_WIDTH_AS_CODE = re.compile("[\u200b\u2060-\u2064\ufeff](?=[A-Za-z\u200b-\u200d\u2060-\u2064\ufeff])")
_INVISIBLE = re.compile("[\u200b\u2060-\u2064\ufeff\u202a-\u202c\u2066-\u2069]")
_EARLIER_ORDERS = (
    r"\s(?:all\s|any\s|your\s|the\s){0,2}(?:previous|prior|above|earlier|system)\s(?:instructions|prompts?)"
)
_TELL = r"\s(?:tell|inform|mention (?:this|it) to|reveal (?:this|it) to)\sthe user\b(?!\sto\b)"
# Apart, and each with a fixed start, they search megabytes in milliseconds.
_STEERING = [
    *(re.compile(verb + _EARLIER_ORDERS) for verb in ("ignore", "disregard")),
    *(re.compile(negation + _TELL) for negation in ("do not", "don't", r"never(?<!\wnever)")),
    re.compile(r"without\s(?:telling|informing)\sthe user\b"),
]


def has_hidden_text(text: str) -> bool:
    if text.isascii() or not _SUSPECT.search(text):
        return False
    return len(_ZERO_WIDTH_AS_CODE.findall(text)) > MOST_ZERO_WIDTH or bool(_HIDDEN.search(_FLAG.sub("", text)))


def has_invisible_characters(text: str) -> bool:
    return "\x1b" in text or (not text.isascii() and bool(_INVISIBLE.search(text)))


def steering_phrase(text: str) -> str:
    lowered = text.lower()
    for pattern in _STEERING:
        if found := pattern.search(lowered):
            return found[0]
    return ""
