"""A time limit for the whole process."""

import _thread  # The documented low level of threading, which itself takes 5 ms to import.
import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Deadline:
    """When the time is up, a second thread calls `on_expiry` and ends the process with status 0."""

    def __init__(self, seconds: float, on_expiry: "Callable[[], None]") -> None:
        self._due = time.monotonic() + seconds
        self._on_expiry = on_expiry
        self._outcome = _thread.allocate_lock()  # Whichever thread takes it decides how the process ends.

    def start(self) -> None:
        _thread.start_new_thread(self._watch, ())

    def extend(self, seconds_from_now: float) -> None:
        self._due = time.monotonic() + seconds_from_now

    def cancel(self) -> None:
        self._outcome.acquire()

    def _watch(self) -> None:
        while (left := self._due - time.monotonic()) > 0:
            time.sleep(left)
        self._outcome.acquire()
        try:
            self._on_expiry()
        finally:
            os._exit(0)
