"""Answers a server's calls in turn, and goes on without one that takes too long.

One thread reads a call, works on it and replies, since handing it to another would add a tenth to its time.
The main thread only watches, and starts a new worker when that one is stuck.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from router.hook import ANSWER_SECONDS
from router.storage.log import log, log_failure

# A thread that waits on a dead disk cannot be ended. With this many, prompts pass unrouted until one returns.
MOST_STUCK_WORKERS = 8

Send = Callable[[str], None]
# It may go on working after it has sent its text. If it sends none, the reply is "".
Tool = Callable[[dict[str, Any], Send], None]


class Call:
    def __init__(self, arguments: dict[str, Any], send: Send) -> None:
        self.arguments = arguments
        self.due = time.monotonic() + ANSWER_SECONDS
        self._send = send
        self._replied = threading.Lock()
        self._ended = threading.Lock()

    def reply(self, text: str) -> None:
        """Only the first reply is sent."""
        if self._replied.acquire(blocking=False):
            self._send(text)

    def end(self) -> bool:
        """True for the first thread to end it, which is the one that sees to the calls after it."""
        self.reply("")
        return self._ended.acquire(blocking=False)


class _Worker(threading.Thread):
    def __init__(self, calls: Iterator[Call], tool: Tool) -> None:
        super().__init__(daemon=True)
        self._calls = calls
        self._tool = tool
        self._call: Call | None = None

    def run(self) -> None:
        for call in self._calls:
            self._call = call
            try:
                others = sum([isinstance(thread, _Worker) for thread in threading.enumerate()]) - 1
                if others < MOST_STUCK_WORKERS:
                    self._tool(call.arguments, call.reply)
            except BaseException as error:
                call.reply("")  # First, since the log may be slow.
                log_failure(error)
            self._call = None
            if not call.end():
                return

    def gets_stuck(self) -> bool:
        """Waits until a call is overdue, and ends it. False once the calls have run out."""
        while self.is_alive():
            call = self._call
            # A call that comes during a wait of this length is not due before the wait is over.
            left = call.due - time.monotonic() if call else ANSWER_SECONDS
            if call and left <= 0 and call.end():
                return True
            self.join(left)
        return False


def answer_calls(calls: Iterator[Call], tool: Tool) -> None:
    """Returns when they have run out, and the work after the last reply is done."""
    while True:
        worker = _Worker(calls, tool)
        try:
            worker.start()
        except RuntimeError:  # The system has no thread to spare, and the host would never start another server.
            worker.run()
        if not worker.gets_stuck():
            return
        with suppress(RuntimeError):  # The log may be on the very disk that is stuck.
            threading.Thread(target=log, args=["OutOfTime: the server let a prompt through"], daemon=True).start()
