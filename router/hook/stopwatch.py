"""Notices when the hook is slow message after message, and says so once."""

import os
import time

from router.storage.files import remove
from router.storage.home import home, private_path

SLOW_SECONDS = 0.5
IN_A_ROW = 3
QUIET_SECONDS = 7 * 86_400
_STREAK, _TOLD = ("cache", "slow-streak"), ("cache", "slow-told")


class Stopwatch:
    def __init__(self) -> None:
        self._last = time.monotonic()
        # Starting Python is over by now, but its processor time is still on the books.
        self._laps = {"starting Python": time.process_time()}

    def lap(self, cause: str) -> None:
        """Puts the time since the last lap down to a cause, worded to follow "most of it went on"."""
        before, self._last = self._last, time.monotonic()
        self._laps[cause] = self._laps.get(cause, 0) + self._last - before

    @property
    def seconds(self) -> float:
        return sum(self._laps.values())

    def warning(self) -> list[str]:
        """Call once for each message. Costs one stat unless messages are slow."""
        try:
            if self.seconds <= SLOW_SECONDS:
                remove(home(*_STREAK))
                return []
            with open(private_path(*_STREAK), "ab") as streak:
                streak.write(b"." if streak.tell() < IN_A_ROW else b"")
                is_long = streak.tell() >= IN_A_ROW
            was_told = os.path.exists(home(*_TOLD)) and time.time() - os.path.getmtime(home(*_TOLD)) < QUIET_SECONDS
            if not is_long or was_told:
                return []
            with open(home(*_TOLD), "wb"):
                pass
        except OSError:
            return []  # With nowhere to note it, the warning would come on every message.
        cause = max(self._laps, key=self._laps.__getitem__)
        return [
            f"skill-matcher: routing took over {SLOW_SECONDS * 1000:.0f} ms on {IN_A_ROW} messages in a row; "
            f"most of it went on {cause}. /sm off turns routing off."
        ]


stopwatch = Stopwatch()
