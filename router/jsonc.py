"""JSON with comments, as Gemini CLI's settings may be."""

import re

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|(//[^\r\n]*|/\*.*?(?:\*/|\Z))', re.DOTALL)


def without_comments(text: str) -> str:
    """Comments become spaces, so that positions and line numbers hold."""
    return _STRING_OR_COMMENT.sub(lambda found: re.sub(r"[^\n]", " ", found[1]) if found[1] else found[0], text)
