"""The command hook. Whatever happens here, the process exits 0 and the prompt goes through.

Every message pays for every import on this path, so it does without re, json, enum, typing, pathlib,
collections and dataclasses: together they take as long to load as the routing takes.
"""

import _thread  # The documented low level of threading, which itself takes 5 ms to import.
import gc
import os
import time

from router.errors import UserError
from router.hook import ANSWER_SECONDS
from router.hook.warnings import Stopwatch
from router.storage.json_values import mapping, parse_json
from router.storage.log import log, log_failure

# The host writes the event at once, but may not close the pipe.
INPUT_SECONDS = 1
LARGEST_INPUT = 32_000_000


def main(arguments: list[str]) -> None:
    gc.disable()  # The process is gone before a collection could pay off.
    stopwatch = Stopwatch(time.process_time())
    try:
        deadline = _Deadline(INPUT_SECONDS)
        deadline.start()
        event = _read_event()
        deadline.extend(ANSWER_SECONDS)
        from router.hook.events import answer  # Here, so that a broken installation ends in the log too.

        replies: list[str] = []  # The host waits for the process to end, so nothing is gained by writing early.
        answer(event, arguments[0], "discover" in arguments, stopwatch, replies.append)
        deadline.cancel()  # Half a reply would reach the model as text.
        with open(1, "wb", closefd=False) as output:
            output.write(replies[0].encode(errors="replace"))
    except BaseException as error:
        log_failure(error)
    finally:
        os._exit(0)  # Everything is written; tearing the interpreter down would add a tenth to the time.


def _read_event() -> dict[str, object]:
    received = bytearray()
    while len(received) < LARGEST_INPUT and (chunk := os.read(0, 1 << 16)):
        received += chunk
        if received[-64:].rstrip().endswith(b"}"):
            try:
                return mapping(parse_json(received.decode(errors="replace").encode()))
            except ValueError:
                continue
    raise UserError(f"the hook's input ({len(received)} bytes) is not a whole JSON object")


class _Deadline:
    """When the time is up, a second thread says so in the log and ends the process with status 0."""

    def __init__(self, seconds: float) -> None:
        self._due = time.monotonic() + seconds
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
            log("OutOfTime: the hook gave up, and let the prompt through")
        finally:
            os._exit(0)
