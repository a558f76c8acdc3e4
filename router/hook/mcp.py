"""An MCP server on stdio with one tool, `hook`, which it does not list, so that the model never sees it.

It needs only the standard library. The official SDK takes longer to import than the whole start may.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

from router.hook.watchdog import Call, Tool, answer_calls

TOOL = "hook"
# A client that asks for another version is offered the last.
PROTOCOL_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
LONGEST_LINE = 32_000_000
PARSE_ERROR, INVALID_REQUEST, UNKNOWN_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602


class _Reply:
    """To one request."""

    def __init__(self, output: BinaryIO) -> None:
        self._output = output
        self.number: object = None

    def result(self, result: dict[str, Any]) -> None:
        self._write({"result": result})

    def text(self, text: str) -> None:
        self.result({"content": [{"type": "text", "text": text}]})

    def error(self, code: int, message: str) -> None:
        self._write({"error": {"code": code, "message": message}})

    def _write(self, fields: dict[str, Any]) -> None:
        with suppress(OSError):  # The client has gone, and the input will end too.
            self._output.write(json.dumps({"jsonrpc": "2.0", "id": self.number, **fields}).encode() + b"\n")
            self._output.flush()


def serve_tool(tool: Tool, version: str = "0") -> None:
    """Returns when the client has gone."""
    # Not sys.stdin: Python aborts if it is told to stop while another thread is reading that.
    requests, output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Nothing that is printed by mistake may land among the replies.
    calls = (_take(line, _Reply(output), version) for line in _lines(requests))
    answer_calls(filter(None, calls), tool)


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Only the start of a line that is too long, which then fails to parse."""
    while line := stream.readline(LONGEST_LINE):
        rest = line
        while len(rest) == LONGEST_LINE and not rest.endswith(b"\n"):
            rest = stream.readline(LONGEST_LINE)
        if line.strip():
            yield line


def _take(line: bytes, reply: _Reply, version: str) -> Call | None:
    """Returns a call of the tool. Any other request is answered here."""
    try:
        request = json.loads(line.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        reply.error(PARSE_ERROR, f"not one line of JSON, of at most {LONGEST_LINE:,} bytes")
        return None
    if not isinstance(request, dict) or not isinstance(request.get("id"), str | int | float | None):
        reply.error(INVALID_REQUEST, "not a JSON-RPC request")
        return None
    if "id" not in request or "method" not in request:
        return None  # A notification, or a response.
    reply.number = request["id"]
    given = request["params"] if isinstance(request.get("params"), dict) else {}
    match request["method"]:
        case "initialize":
            reply.result(_greeting(given.get("protocolVersion"), version))
        case "ping":
            reply.result({})
        case "tools/list":
            reply.result({"tools": []})
        case "tools/call" if given.get("name") == TOOL:
            return Call(given["arguments"] if isinstance(given.get("arguments"), dict) else {}, reply.text)
        case "tools/call":
            reply.error(INVALID_PARAMS, f"the only tool is {TOOL}")
        case _:
            reply.error(UNKNOWN_METHOD, "no such method")
    return None


def _greeting(asked: object, version: str) -> dict[str, Any]:
    return {
        "protocolVersion": asked if asked in PROTOCOL_VERSIONS else PROTOCOL_VERSIONS[-1],
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "skill-matcher", "version": version},
    }
