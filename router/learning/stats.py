"""$SM_HOME/usage.tsv: a line for each message, invocation and correction, for `sm stats`. It holds no message."""

import os
import time

from router.storage import home, private_path
from router.system.paths import OPEN_RAW, replace_file

FILE = "usage.tsv"
# Every line starts with it, so that appending never has to read the file.
FORMAT = "1"
LARGEST_FILE = 2_000_000
# Before an event's name, it takes back the latest such event of that skill.
RETRACTED = "-"

# When, what happened, the hook's milliseconds (0 if it was no message), and the skill.
Event = tuple[int, str, float, str]


def record(event: str, skill: str = "", seconds: float = 0) -> None:
    try:
        path = private_path(FILE)
        # Not blocking, in case something other than a file stands there.
        descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | OPEN_RAW, 0o600)
        os.write(descriptor, f"{FORMAT}\t{time.time():.0f}\t{event}\t{seconds * 1000:.1f}\t{skill}\n".encode())
        size = os.lseek(descriptor, 0, os.SEEK_CUR)
        os.close(descriptor)
        if size > LARGEST_FILE:
            replace_file(path, f"{path}.1")
    except OSError:
        pass  # A count is not worth a complaint on every message.


def retract(event: str, skill: str) -> None:
    """By a line of its own, because other conversations append to the file without a lock."""
    record(RETRACTED + event, skill)


def read_events(since: float) -> list[Event]:
    """Oldest first, without those that were retracted."""
    standing = []
    retractions: dict[tuple[str, str], int] = {}
    for at, event, milliseconds, skill in reversed(_read_lines(since)):
        if event.startswith(RETRACTED):
            retracted = event.removeprefix(RETRACTED), skill
            retractions[retracted] = retractions.get(retracted, 0) + 1
        elif retractions.get((event, skill)):
            retractions[event, skill] -= 1
        else:
            standing.append((at, event, milliseconds, skill))
    return standing[::-1]


def _read_lines(since: float) -> list[Event]:
    """A line that was cut short, or is of another format, is passed over."""
    events = []
    for path in filter(os.path.isfile, (home(f"{FILE}.1"), home(FILE))):
        with open(path, encoding="utf-8", errors="replace") as file:
            for line in file:
                try:
                    version, at, event, milliseconds, skill = line.removesuffix("\n").split("\t")
                    if version == FORMAT and int(at) >= since:
                        events.append((int(at), event, float(milliseconds), skill))
                except ValueError:
                    continue
    return events
