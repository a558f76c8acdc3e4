"""The message-time entry. Whatever happens here, the process exits 0 and the prompt goes through.

Every import on this path is paid for on every message, so it avoids re, json, typing, pathlib,
collections and dataclasses: together they take longer to load than the routing takes.
"""

import gc
import os
from select import select

from router.errors import UserError
from router.home import log_failure

# The host writes the event at once, but may not close the pipe.
INPUT_DEADLINE_SECONDS = 1.0
LARGEST_INPUT = 32_000_000


def main(arguments: list[str]) -> None:
    gc.disable()  # The process is gone before a collection could pay off.
    try:
        from router.hosts.claude.events import answer

        if reply := answer(_read_event()):
            with open(1, "wb", closefd=False) as output:
                output.write(reply.encode())
    except BaseException as error:
        log_failure(error)
    os._exit(0)  # Everything is written; tearing the interpreter down would add a tenth to the time.


def _read_event() -> dict[str, object]:
    from jiter import from_json

    received = bytearray()
    while len(received) < LARGEST_INPUT and select([0], [], [], INPUT_DEADLINE_SECONDS)[0]:
        chunk = os.read(0, 1 << 20)
        received += chunk
        if not chunk:
            break
        if received[-64:].rstrip().endswith(b"}"):
            try:
                event: dict[str, object] = from_json(received.decode(errors="replace").encode())
            except ValueError:
                continue
            return event
    raise UserError(f"the hook's input ({len(received)} bytes) is not a whole JSON object")
