"""What is installed. An entry says where a skill is and what the host calls it, without opening its file."""

import os

from router.text import quoted

# In tiebreak order.
ORIGINS = ("project", "user", "plugin", "listed", "bundled")

# Barriers that every host may have. Each completes "NAME ...".
MANUAL_ONLY = "is manual-only: the model cannot invoke it"
SWITCHED_OFF = "is switched off in the host's settings"

LONGEST_PLAIN_NAME = 64
LONGEST_SHOWN_NAME = 120
_PUNCTUATION_OF_NAMES = str.maketrans("-_.:@+", "aaaaaa")

Stamp = tuple[int, ...]
# Taught example messages, taught words, and near misses: messages that look like its own and are not.
Lesson = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]
Row = tuple[str, str, str, bool, Lesson, Stamp]


UNTAUGHT: Lesson = ((), (), ())


def stamp(path: str) -> Stamp:
    """Changes whenever the path does; empty if it is missing. The change time catches back-dated edits."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino


def strongest_barrier(in_settings: str, is_manual_only: bool) -> str:
    """A manual-only skill is the user's to call, whatever else bars the model, unless it is switched off."""
    return MANUAL_ONLY if is_manual_only and in_settings != SWITCHED_OFF else in_settings


def bare_name(name: str) -> str:
    """A name without its plugin or folder prefix."""
    return name.rpartition(":")[2]


def is_plain_name(name: str) -> bool:
    """One short word, which cannot pass for a sentence, a tag or a path."""
    return len(name) <= LONGEST_PLAIN_NAME and name.translate(_PUNCTUATION_OF_NAMES).isalnum()


def shown_name(name: str) -> str:
    return name if is_plain_name(name) else quoted(name, LONGEST_SHOWN_NAME)


class Entry:
    __slots__ = ("is_command", "lesson", "name", "origin", "path", "stamp")

    def __init__(self, name: str, origin: str, path: str, is_command: bool, lesson: Lesson, stamp: Stamp) -> None:
        self.name = name
        self.origin = origin
        self.path = path  # Empty for a skill known only from the host's listing.
        self.is_command = is_command
        self.lesson = lesson
        self.stamp = stamp

    def row(self) -> Row:
        return self.name, self.origin, self.path, self.is_command, self.lesson, self.stamp
