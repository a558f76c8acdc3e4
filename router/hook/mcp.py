"""An MCP server on stdio with one tool, `hook`, which it does not list, so that the model never sees it.

It needs only the standard library. The official SDK takes longer to import than the whole start may.
"""

import json
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

TOOL = "hook"
# A client that asks for another version is offered the last.
PROTOCOL_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
LONGEST_LINE = 32_000_000
PARSE_ERROR, INVALID_REQUEST, UNKNOWN_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602

Tool = Callable[[dict[str, Any]], str]


def serve_tool(tool: Tool, version: str = "0") -> None:
    """Returns when the client has gone. `tool` must not raise."""
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Nothing that is printed by mistake may land among the replies.
    for line in _lines(sys.stdin.buffer):
        reply = _reply_to(line, tool, version)
        if reply is None:
            continue
        try:
            output.write(json.dumps({"jsonrpc": "2.0", **reply}).encode() + b"\n")
            output.flush()
        except OSError:
            return


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Only the start of a line that is too long, which then fails to parse."""
    while line := stream.readline(LONGEST_LINE):
        rest = line
        while len(rest) == LONGEST_LINE and not rest.endswith(b"\n"):
            rest = stream.readline(LONGEST_LINE)
        if line.strip():
            yield line


def _reply_to(line: bytes, tool: Tool, version: str) -> dict[str, Any] | None:
    try:
        request = json.loads(line.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return _error(None, PARSE_ERROR, f"not one line of JSON, of at most {LONGEST_LINE:,} bytes")
    if not isinstance(request, dict) or not isinstance(request.get("id"), str | int | float | None):
        return _error(None, INVALID_REQUEST, "not a JSON-RPC request")
    if "id" not in request or "method" not in request:
        return None  # A notification, or a response.
    number = request["id"]
    given = request["params"] if isinstance(request.get("params"), dict) else {}
    match request["method"]:
        case "initialize":
            return {"id": number, "result": _greeting(given.get("protocolVersion"), version)}
        case "ping":
            return {"id": number, "result": {}}
        case "tools/list":
            return {"id": number, "result": {"tools": []}}
        case "tools/call" if given.get("name") == TOOL:
            arguments = given["arguments"] if isinstance(given.get("arguments"), dict) else {}
            return {"id": number, "result": {"content": [{"type": "text", "text": tool(arguments)}]}}
        case "tools/call":
            return _error(number, INVALID_PARAMS, f"the only tool is {TOOL}")
    return _error(number, UNKNOWN_METHOD, "no such method")


def _greeting(asked: object, version: str) -> dict[str, Any]:
    return {
        "protocolVersion": asked if asked in PROTOCOL_VERSIONS else PROTOCOL_VERSIONS[-1],
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "skill-matcher", "version": version},
    }


def _error(number: object, code: int, message: str) -> dict[str, Any]:
    return {"id": number, "error": {"code": code, "message": message}}
