"""Reads a host's own JSON and TOML files, as leniently as the hosts do."""

from router.storage.files import read_bounded, read_text
from router.storage.json_values import mapping, parse_json, text

# Claude Code's record of its projects can grow to tens of megabytes.
LARGEST_RECORD = 100_000_000
LARGEST_SETTINGS = 10_000_000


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


def read_toml(path: str) -> dict[str, object]:
    """Raises ValueError."""
    import tomllib  # It takes longer to import than a message does to route.

    return tomllib.loads(read_text(path, LARGEST_SETTINGS))


def path_in(value: object) -> str:
    """A path out of a host's file, or "" for what the system would refuse to look up."""
    return "" if "\0" in text(value) else text(value)
