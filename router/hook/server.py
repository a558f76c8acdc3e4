"""The resident hook: the host starts it once and never again, so no fault and no time-out may end it."""

import gc
import importlib
import os
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from router import __version__
from router.hook import events
from router.hook.main import ANSWER_SECONDS
from router.hook.mcp import serve_tool
from router.hook.warnings import Stopwatch
from router.hosts import agent_named
from router.hosts.host import Event
from router.setup import plan
from router.setup.hook_file import registrations
from router.setup.hosts import setup_of
from router.storage.json_values import parse_json
from router.storage.log import log, log_failure

# Claude Code tells a command hook whether somebody is watching, and a server only how it was started.
ATTENDED_ENTRY_POINTS = ("cli", "claude-vscode", "claude-desktop", "remote", "local-agent")
# A thread that waits on a dead disk cannot be ended. With this many, messages pass unrouted until one returns.
MOST_STUCK_WORKERS = 8


class _Worker(threading.Thread):
    """Answers events on a thread of its own, so that the server can stop waiting for one."""

    def __init__(self, host_name: str, discovers: bool) -> None:
        super().__init__(daemon=True)
        self._host_name = host_name
        self._discovers = discovers
        self._has_replied = False
        self.events: SimpleQueue[Event | None] = SimpleQueue()
        self.replies: SimpleQueue[str] = SimpleQueue()

    def run(self) -> None:
        while (event := self.events.get()) is not None:
            self._has_replied = False
            gc.disable()  # A collection can wait until the prompt has gone through.
            try:
                events.answer(event, self._host_name, self._discovers, Stopwatch(), self._reply)
            except BaseException as error:
                if not self._has_replied:
                    self._reply("")
                log_failure(error)
            gc.enable()

    def _reply(self, reply: str) -> None:
        self._has_replied = True
        self.replies.put(reply)


class Server:
    def __init__(self, host_name: str, discovers: bool) -> None:
        self._host_name = host_name
        self._discovers = discovers
        self._worker: _Worker | None = None
        self._stuck: list[_Worker] = []

    def answer(self, arguments: dict[str, Any]) -> str:
        """The command hook's reply to the event that has these fields. Never raises."""
        try:
            return self._answer(_event_of(arguments))
        except Exception as error:
            log_failure(error)
            return ""

    def finish(self) -> None:
        """Gives the last message's writes time to reach the disk."""
        if self._worker:
            self._worker.events.put(None)
            self._worker.join(ANSWER_SECONDS)

    def _answer(self, event: Event) -> str:
        if not self._worker:
            self._stuck = [worker for worker in self._stuck if worker.is_alive()]
            if len(self._stuck) >= MOST_STUCK_WORKERS:
                return ""
            worker = _Worker(self._host_name, self._discovers)
            worker.start()
            self._worker = worker
        self._worker.events.put(event)
        try:
            return self._worker.replies.get(timeout=ANSWER_SECONDS)
        except Empty:
            self._worker.events.put(None)
            self._stuck.append(self._worker)
            self._worker = None
            # The log may be on the very disk that is stuck.
            threading.Thread(target=log, args=["OutOfTime: the server let a prompt through"], daemon=True).start()
            return ""


def _event_of(arguments: dict[str, Any]) -> Event:
    """The host fills in each field as text, and one that the event lacks as ""."""
    event = {name: _whole(value) for name, value in arguments.items() if value != ""}
    if isinstance(event.get("tool_input"), str):
        with suppress(ValueError):
            event["tool_input"] = parse_json(event["tool_input"].encode())
    if "skill" in event:
        event["tool_input"] = {"skill": event.pop("skill")}
    return event


def _whole(value: Any) -> Any:
    """Half an emoji becomes "?", as it does for the command hook."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def start_server(host_name: str = "claude", discovers: bool = False) -> Server:
    entry_point = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "cli")
    os.environ.setdefault("CLAUDE_CODE_SESSION_ATTENDED", "1" if entry_point in ATTENDED_ENTRY_POINTS else "0")
    for module in ("verdicts", "notes", "offer_new_skill"):
        importlib.import_module(f"router.hook.{module}")  # Now, and not during the first message.
    gc.freeze()  # A collection then has only a message's own objects to look through.
    # The hook of `sm init` may get a prompt first, and it must not matter which of the two answers.
    hooks, _ = registrations(setup_of(agent_named(host_name)))
    return Server(host_name, discovers or any(plan.discovers(command) for _, command in hooks))


def serve(host_name: str = "claude", discovers: bool = False) -> None:
    server = start_server(host_name, discovers)
    serve_tool(server.answer, __version__)
    server.finish()


def main(arguments: list[str]) -> None:
    serve(discovers="discover" in arguments)
