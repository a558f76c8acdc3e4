"""The resident hook: the host starts it once and never again, so no fault and no time-out may end it."""

import gc
import importlib
import os
from contextlib import suppress
from typing import Any

from router import __version__
from router.hook import events
from router.hook.mcp import serve_tool
from router.hook.warnings import Stopwatch
from router.hook.watchdog import Send
from router.hosts import agent_named
from router.hosts.host import Event
from router.setup import plan
from router.setup.hook_file import registrations
from router.setup.hosts import setup_of
from router.storage.json_values import parse_json

# Claude Code tells a command hook whether somebody is watching, and a server only how it was started.
ATTENDED_ENTRY_POINTS = ("cli", "claude-vscode", "claude-desktop", "remote", "local-agent")


class Server:
    def __init__(self, host_name: str, discovers: bool) -> None:
        self._host_name = host_name
        self._discovers = discovers

    def answer(self, arguments: dict[str, Any], send: Send) -> None:
        """Sends the command hook's reply to the event that has these fields."""
        gc.disable()  # A collection can wait until the prompt has gone through.
        try:
            events.answer(_event_of(arguments), self._host_name, self._discovers, Stopwatch(), send)
        finally:
            gc.enable()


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
    serve_tool(start_server(host_name, discovers).answer, __version__)


def main(arguments: list[str]) -> None:
    serve(discovers="discover" in arguments)
