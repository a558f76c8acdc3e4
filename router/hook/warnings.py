"""What the hook tells the user unasked: that it is slow, or that a file of theirs is damaged. Each is said once."""

import os
import time
from zlib import crc32

from router.storage import home, private_path
from router.storage.cache import cached_files
from router.storage.files import remove
from router.storage.log import log

SLOW_SECONDS = 0.5
IN_A_ROW = 3
QUIET_SECONDS = 7 * 86_400
_STREAK, _TOLD = ("cache", "slow-streak"), ("cache", "slow-told")
# Each completes "most of it went on ...".
_CAUSES = {
    "start": "starting Python and loading the router, so the machine is probably busy",
    "record": "opening the conversation's record in {home}, which may be on a slow disk",
    "transcript": "reading the transcript",
    "folders": "checking the skill folders, which may be on a slow disk or changing all the time",
    "scoring": "scoring, so the machine is probably busy",
}


class Stopwatch:
    def __init__(self, seconds_to_start: float = 0) -> None:
        self._last = time.monotonic()
        self.laps = {"start": seconds_to_start}

    def lap(self, cause: str) -> None:
        """Puts the time since the last lap down to a cause."""
        now = time.monotonic()
        self.laps[cause] = self.laps.get(cause, 0) + now - self._last
        self._last = now

    @property
    def seconds(self) -> float:
        return sum(self.laps.values())


def slowness_warning(stopwatch: Stopwatch) -> list[str]:
    """Call once for each message. Costs one system call unless messages are slow."""
    try:
        if stopwatch.seconds <= SLOW_SECONDS:
            remove(home(*_STREAK))
            return []
        with open(private_path(*_STREAK), "ab") as streak:
            if streak.tell() < IN_A_ROW:
                streak.write(b".")
            is_long = streak.tell() >= IN_A_ROW
        was_told = os.path.exists(home(*_TOLD)) and time.time() - os.path.getmtime(home(*_TOLD)) < QUIET_SECONDS
        if not is_long or was_told:
            return []
        with open(home(*_TOLD), "wb"):
            pass
    except OSError:
        return []  # With nowhere to note it, the warning would come on every message.
    cause = _CAUSES[max(stopwatch.laps, key=stopwatch.laps.__getitem__)].format(home=home())
    return [
        f"skill-matcher: routing took over {SLOW_SECONDS * 1000:.0f} ms on {IN_A_ROW} messages in a row; "
        f"most of it went on {cause}. /sm off turns routing off."
    ]


def unreported(problems: list[str]) -> list[str]:
    """Lines for the problems not yet shown anywhere. One that is mended and comes back is shown again."""
    marks = {f"{crc32(problem.encode(errors='replace')):08x}": problem for problem in problems}
    fresh = []
    try:
        shown = {file.name for file in cached_files("reported")}
        for mended in shown - marks.keys():
            os.remove(home("cache", "reported", mended))
        for mark, problem in marks.items():
            if mark not in shown:
                os.close(os.open(private_path("cache", "reported", mark), os.O_CREAT | os.O_EXCL, 0o600))
                log(problem)
                fresh.append(f"skill-matcher: {problem}")
    except OSError:
        pass  # With nowhere to note it, a problem would be repeated on every message; sm status shows it.
    return fresh
