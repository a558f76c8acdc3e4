"""Times `sm serve` as the host uses it."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.installation import SM, Installation
from benchmarks.workloads import TURNS_IN_A_CONVERSATION, Figure, add_turn

MESSAGES_FOR_MEMORY = 10_000


class Client:
    def __init__(self, installed: Installation, process: subprocess.Popen[bytes]) -> None:
        self._installed = installed
        self.process = process
        self.routed = 0

    def ask(self, method: str, params: dict[str, object]) -> float:
        assert self.process.stdin and self.process.stdout
        request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n"
        start = time.perf_counter()
        self.process.stdin.write(request)
        self.process.stdin.flush()
        reply = self.process.stdout.readline()
        seconds = time.perf_counter() - start
        self.routed += b"additionalContext" in reply
        return seconds

    def say(self, message: str, number: int) -> float:
        """One message of a conversation whose transcript grows."""
        session = f"served-{number // TURNS_IN_A_CONVERSATION}"
        transcript = self._installed.home / f"{session}.jsonl"
        event = json.loads(self._installed.event(message, session, str(transcript)))
        seconds = self.ask("tools/call", {"name": "hook", "arguments": event})
        add_turn(self._installed, transcript, message)
        return seconds

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) / 1024


def start(installed: Installation) -> tuple[Client, float]:
    """Also the seconds until it has answered its first request."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [SM, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=installed.env, cwd=installed.project
    )
    client = Client(installed, process)
    client.ask("initialize", {})
    return client, time.perf_counter() - began


def measure_server(installed: Installation, size: int, messages: list[str], runs: int) -> Iterator[Figure]:
    starts = []
    for _ in range(5):
        client, seconds = start(installed)
        client.process.communicate()
        starts.append(seconds)
    yield Figure("Server, start", size, statistics.median(starts), "s", 0.3)

    client, _ = start(installed)
    with client.process:
        # No message comes twice, so the server's caches hold only what other messages share with it.
        timing = installed.paired(lambda number: client.say(messages[number], number), min(runs, len(messages) - 2))
        if not client.routed:
            raise SystemExit("The server routed no message, so its times mean nothing.")
        yield Figure("Server, a message with a transcript", size, timing.ratio, "x floor", 0.35)
        yield Figure("Server, 95 in 100", size, timing.slow_ratio, "x floor", 0.7)
        if size == 1_000 and sys.platform == "linux":
            yield from _memory(client, size, messages)


def _memory(client: Client, size: int, messages: list[str]) -> Iterator[Figure]:
    sizes = []
    for number in range(MESSAGES_FOR_MEMORY):
        client.say(f"{messages[number % len(messages)]} for order{number:x}x{number * 7919:x}", 1_000 + number)
        if number % 100 == 99:
            sizes.append(client.megabytes())
    half = len(sizes) // 2
    yield Figure(f"Server, memory over {MESSAGES_FOR_MEMORY:,} messages", size, max(sizes), "MB", 80)
    yield Figure("Server, growth in the second half", size, max(sizes[half:]) - max(sizes[:half]), "MB", 3)
