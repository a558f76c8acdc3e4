"""JSON on the hook's path. Other programs' is read as leniently as they read it, and may hold any type anywhere."""

import os

from jiter import from_json

from router.storage.files import read_bounded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# Claude Code's record of its projects can grow to tens of megabytes.
LARGEST_RECORD = 100_000_000
LARGEST_SETTINGS = 10_000_000


def mapping(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def texts(value: object) -> list[str]:
    """The strings of a list, or one string as a list."""
    return [value] if isinstance(value, str) else [item for item in items(value) if isinstance(item, str)]


def parse_json(content: bytes) -> object:
    """Raises ValueError. JavaScript may cut an emoji in two and write the half, which is read as "?"."""
    try:
        return from_json(content)
    except ValueError:
        if b"\\ud" not in content.lower():
            raise
    import json  # It takes what jiter refuses, but takes longer to import than a message does to route.

    try:
        return from_json(json.dumps(json.loads(content), ensure_ascii=False).encode(errors="replace"))
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error


def read_shipped(place: str) -> "Any":
    """One of the package's own files."""
    with open(f"{_PACKAGE}/{place}", "rb", buffering=0) as file:
        return from_json(file.read())


def read_json(path: str, has_comments: bool = False, most_bytes: int = LARGEST_SETTINGS) -> dict[str, object]:
    """Raises OSError or ValueError, with a message that holds none of the file's text."""
    content = read_bounded(path, most_bytes)
    # Windows PowerShell saves as UTF-16, and Claude Code reads that.
    decoded = content.decode("utf-16" if content.startswith(b"\xff\xfe") else "utf-8-sig", "replace")
    if has_comments and ("//" in decoded or "/*" in decoded):
        from router.storage.jsonc import without_comments  # It imports re, which the hook does without.

        decoded = without_comments(decoded)
    return mapping(parse_json(decoded.strip().encode() or b"{}"))


def json_or_empty(path: str, has_comments: bool = False, most_bytes: int = LARGEST_SETTINGS) -> dict[str, object]:
    """Empty for a file that is missing or unreadable, as the hosts treat it."""
    try:
        return read_json(path, has_comments, most_bytes)
    except (OSError, ValueError):
        return {}


def path_in(value: object) -> str:
    """A path out of a host's file, or "" for what the system would refuse to look up."""
    return "" if "\0" in text(value) else text(value)
