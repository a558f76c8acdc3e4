"""The message-time entry. Whatever happens here, the process exits 0 and the prompt goes through.

Every import on this path is paid for on every message, so it avoids re, json, enum, typing, pathlib,
collections and dataclasses: together they take longer to load than the routing takes.
"""

import _signal  # type: ignore[import-not-found]  # The signal module is this, plus enum.
import gc
import os

from router.errors import UserError
from router.hook.stopwatch import stopwatch
from router.storage.log import log_failure

# The host writes the event at once, but may not close the pipe.
INPUT_SECONDS = 1
# Less than the timeout that `sm init` registers, so that a stuck disk ends in the log and not on the screen.
ANSWER_SECONDS = 3
LARGEST_INPUT = 32_000_000


class OutOfTime(BaseException):
    """Not an Exception, so that nothing on the way takes it for a failure that it can handle."""


def main(arguments: list[str]) -> None:
    gc.disable()  # The process is gone before a collection could pay off.
    try:
        _signal.signal(_signal.SIGALRM, _give_up)
        _signal.alarm(INPUT_SECONDS)
        received = _read_input()
        _signal.alarm(ANSWER_SECONDS)
        stopwatch.lap("waiting for the host's input, so the machine is probably busy")
        from router.hook.events import answer

        reply = answer(received, arguments[0], "discover" in arguments)
        _signal.alarm(0)  # Half a reply would reach the model as text.
        with open(1, "wb", closefd=False) as output:
            output.write(reply.encode())
    except BaseException as error:
        _signal.alarm(0)
        log_failure(error)
    finally:
        os._exit(0)  # Everything is written; tearing the interpreter down would add a tenth to the time.


def _give_up(*_: object) -> None:
    raise OutOfTime


def _read_input() -> dict[str, object]:
    from router.storage.json_values import mapping, parse_json

    received = bytearray()
    while len(received) < LARGEST_INPUT and (chunk := os.read(0, 1 << 16)):
        received += chunk
        if received[-64:].rstrip().endswith(b"}"):
            try:
                return mapping(parse_json(received.decode(errors="replace").encode()))
            except ValueError:
                continue
    raise UserError(f"the hook's input ({len(received)} bytes) is not a whole JSON object")
