"""JSON on the hook's path, and values out of other programs' JSON, where anything may be of another type."""

import os

from jiter import from_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PACKAGE = os.path.dirname(os.path.dirname(__file__))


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
