"""Cached values with a checksum, so that damage reads as absence."""

import marshal
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Raise this when the shape of a view, a profile or a conversation changes.
CACHE_FORMAT = 2


def pack(value: "Any") -> bytes:
    body = marshal.dumps(value)
    return crc32(body, CACHE_FORMAT).to_bytes(4) + body


def unpack(sealed: bytes) -> "Any":
    """The value, or None if it is damaged or of another format."""
    body = sealed[4:]
    return marshal.loads(body) if body and sealed[:4] == crc32(body, CACHE_FORMAT).to_bytes(4) else None


def read_cached(path: str) -> "Any":
    try:
        with open(path, "rb", buffering=0) as file:
            return unpack(file.read())
    except OSError:
        return None
