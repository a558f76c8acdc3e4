"""One thing that `sm doctor` found, and how a name stands in it."""

import re
from dataclasses import dataclass

from router.text import quoted

LONGEST_NAME_SHOWN = 100
_PLAIN_NAME = re.compile(rf"[\w.:@/+-]{{1,{LONGEST_NAME_SHOWN}}}")


@dataclass(frozen=True)
class Finding:
    kind: str  # One of report.HEADINGS.
    path: str
    problem: str
    remedy: str
    is_error: bool = False  # An error stops routing or keeps a skill from loading. Anything else is a warning.


def named(name: str) -> str:
    """A name or a key that somebody else chose. It may be a whole sentence, so only a plain one stands bare."""
    return name if _PLAIN_NAME.fullmatch(name) else quoted(name, LONGEST_NAME_SHOWN)
