"""The command hook. Whatever happens here, the process exits 0 and the prompt goes through.

Every message pays for every import on this path, so it does without re, json, enum, typing, pathlib,
collections and dataclasses: together they take as long to load as the routing takes.
"""

import gc
import os
import time

from router.errors import UserError
from router.hook.warnings import Stopwatch
from router.storage.json_values import mapping, parse_json
from router.storage.log import log, log_failure
from router.system.deadline import Deadline

# The host writes the event at once, but may not close the pipe.
INPUT_SECONDS = 1
# Less than the timeout that `sm init` registers, so that a stuck disk ends in the log and not on the screen.
ANSWER_SECONDS = 3
LARGEST_INPUT = 32_000_000


def main(arguments: list[str]) -> None:
    gc.disable()  # The process is gone before a collection could pay off.
    stopwatch = Stopwatch(time.process_time())
    try:
        deadline = Deadline(INPUT_SECONDS, lambda: log("OutOfTime: the hook gave up, and let the prompt through"))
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
