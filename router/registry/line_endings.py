"""Git may check a project's files out with other line endings than they were locked with."""

import hashlib


def as_locked(content: bytes, digest: str) -> bytes:
    """The content with the line endings that give it this SHA-256, or as it is if none do."""
    with_lf = content.replace(b"\r\n", b"\n")
    for candidate in (content, with_lf, with_lf.replace(b"\n", b"\r\n")):
        if hashlib.sha256(candidate).hexdigest() == digest:
            return candidate
    return content
