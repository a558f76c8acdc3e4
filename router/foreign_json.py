"""Parses the JSON that a host writes."""

from jiter import from_json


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
