"""The server that the host starts. It answers from the first moment, and routes once its environment is ready."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from plugin.environments import (
    ISOLATED,
    Environment,
    bootstrap_command,
    build_lock,
    data,
    forget_troubles,
    last_failure,
    ready_environment,
    wanted_prefix,
)
from router import __version__
from router.hook.mcp import TOOL, serve_tool
from router.hook.watchdog import Call, Send, answer_calls
from router.storage.log import log_failure

if TYPE_CHECKING:
    from router.hook.server import Server

RETRY_SECONDS = 60
# By then the prompt has been let through, and the process is of no more use.
EARLIER_VERSION_SECONDS = 4
CONTROLS = ("/sm", "/skill", "/skill-matcher:sm", "/skill-matcher:skill")
PENDING = "skill-matcher is installing its dependencies in the background, and will start routing by itself."


def serve() -> None:
    # The launcher left the project, so that its files had no say in which Python runs.
    with suppress(KeyError, OSError):
        os.chdir(os.environ["CLAUDE_PROJECT_DIR"])
    starter = _Starter()
    starter.advance()
    serve_tool(starter.answer, __version__)


class _Starter:
    """Stands in for the router until it can be loaded."""

    def __init__(self) -> None:
        self._router: Server | None = None
        self._next_retry = 0.0
        self._fault = ""
        self._said: set[str] = set()

    def answer(self, arguments: dict[str, Any], send: Send) -> None:
        if not self._router:
            self.advance()
        if self._router:
            self._router.answer(arguments, send)
        else:
            send(self._answer_meanwhile(arguments))

    def advance(self) -> None:
        """Loads the router if it can, and otherwise sees to it that a build is under way."""
        try:
            data().mkdir(parents=True, exist_ok=True)
            if environment := ready_environment(wanted_prefix()):
                self._router = _load_router(environment)
            elif self._is_build_due():
                self._next_retry = time.monotonic() + RETRY_SECONDS
                _run(bootstrap_command("detach"))
            self._fault = ""
        except Exception as error:
            if not self._fault:
                log_failure(error)
            self._fault = f"{type(error).__name__}: {error}"

    def _is_build_due(self) -> bool:
        if last_failure() and time.monotonic() < self._next_retry:
            return False
        try:
            with build_lock(0):
                return True
        except TimeoutError:
            return False

    def _answer_meanwhile(self, arguments: dict[str, Any]) -> str:
        reply = _ask_earlier_version(arguments)
        if reply or arguments.get("hook_event_name") != "UserPromptSubmit":
            return reply or ""
        code, notice = self._state()
        if reply is not None and code == "pending":
            return ""  # Routing goes on, so there is nothing to tell.
        first_word = str(arguments.get("prompt")).strip().partition(" ")[0]
        if self._is_first_time(code) or first_word in CONTROLS:
            return json.dumps({"systemMessage": notice})
        return ""

    def _state(self) -> tuple[str, str]:
        if self._fault:
            return "fault", f"skill-matcher cannot start ({self._fault}). Reinstall the plugin."
        if failure := last_failure():
            return failure["code"], f"skill-matcher {failure['problem']}. {failure['remedy']}"
        return "pending", PENDING

    def _is_first_time(self, code: str) -> bool:
        """On disk, because every `claude -p` starts a server of its own; in memory, in case the disk is full."""
        if code in self._said:
            return False
        self._said.add(code)
        try:
            data(f"said-{code}").touch(exist_ok=False)
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True


def _load_router(environment: Environment) -> "Server":
    """In this very process, which the environment's name shows to be the right kind of Python."""
    with suppress(OSError):  # Routing works from a folder that is full or read-only.
        environment.claim()
    if str(environment.packages) not in sys.path:
        sys.path.append(str(environment.packages))
    sys.executable = str(environment.python)  # The commands that the router prints and starts are built on it.
    try:
        from router.hook.server import start_server  # Only now can its imports be found.

        server = start_server()
    except ImportError:
        sys.path.remove(str(environment.packages))
        environment.root_file.unlink()  # Something has damaged it, so it is built again.
        raise
    forget_troubles()
    # The host sends this event before any server is connected, so hooks.json asks only for the later ones.
    # It brings the index up to date, and deletes what has expired.
    start = {"hook_event_name": "SessionStart", "source": "startup", "session_id": "plugin", "cwd": os.getcwd()}
    answer_calls(iter([Call(start, send=lambda _reply: None)]), server.answer)
    return server


def _ask_earlier_version(arguments: dict[str, Any]) -> str | None:
    """Keeps routing alive while an update is built, in a process of its own. None if there is no such version."""
    earlier = ready_environment()
    if not earlier:
        return None
    command = [str(earlier.python), *ISOLATED, str(earlier.root() / "router/launch.py")]
    command += [os.pathsep.join([str(earlier.root()), str(earlier.packages)]), "serve"]
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": TOOL, "arguments": arguments}}
    try:
        return str(json.loads(_run(command, json.dumps(request)))["result"]["content"][0]["text"])
    except (subprocess.TimeoutExpired, OSError, ValueError, LookupError):
        return None


def _run(command: list[str], line: str = "") -> bytes:
    return subprocess.run(command, input=line.encode(), capture_output=True, timeout=EARLIER_VERSION_SECONDS).stdout
