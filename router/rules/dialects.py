"""Rewrites globs and JavaScript's regular expressions as Python's."""

import re

_GLOB_TOKEN = re.compile(r"(?<![^/])\*\*/|\*\*$|\*+|\[[!^]?[^\]/]+\]|\{[^{}]*,[^{}]*\}|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:.*/)?", "?": "[^/]"}
_JAVASCRIPT_TOKEN = re.compile(r"\\k<\w+>|\\.|\[(?:\\.|[^\]\\])*\]|\(\?<(?![=!])|\{,", re.DOTALL)
_JAVASCRIPT_MEANINGS = {"[^]": r"[\s\S]", "[]": "(?!)", "(?<": "(?P<", "{,": r"\{,"}
# JavaScript reads any other escaped letter as the letter itself.
_ESCAPED_LETTERS = "bBdDsSwWfnrtvxu"


def from_glob(glob: str) -> str:
    """As in .gitignore: with a slash inside, it starts at the project's root, and without, in any folder."""
    glob = glob.replace("\\", "/")
    if re.fullmatch(r"\.\w+", glob):
        glob = f"*{glob}"
    start = "^" if "/" in glob.rstrip("/") else "(?<![^/])"
    if glob.startswith("**/"):
        start = "(?<![^/])"
    body = _translated(glob.removeprefix("**/").removeprefix("./").removeprefix("/"))
    if glob.endswith("/"):
        return start + body
    may_be_folder = "*" not in glob.rpartition("/")[2]
    return start + body + ("(?![^/])" if may_be_folder else "$")


def _translated(glob: str) -> str:
    return _GLOB_TOKEN.sub(_glob_token, glob)


def _glob_token(found: re.Match[str]) -> str:
    token = found[0]
    if token in _WILDCARDS:
        return _WILDCARDS[token]
    if token[0] == "*":
        return ".*" if token == "**" else "[^/]*"
    if len(token) == 1:
        return re.escape(token)
    if token[0] == "{":
        return f"(?:{'|'.join(map(_translated, token[1:-1].split(',')))})"
    # Web frameworks name folders "[id]", so brackets also stand for themselves.
    return f"(?:{token.replace('[!', '[^', 1)}|{re.escape(token)})"


def from_javascript(source: str) -> str:
    return _JAVASCRIPT_TOKEN.sub(_javascript_token, source)


def _javascript_token(found: re.Match[str]) -> str:
    token = found[0]
    if token in _JAVASCRIPT_MEANINGS:
        return _JAVASCRIPT_MEANINGS[token]
    if token.startswith("\\k<"):
        return f"(?P={token[3:-1]})"
    if token[0] == "[":
        # A hyphen beside a class of characters is a hyphen, where Python sees a bad range.
        return re.sub(r"(?<=\\[dswDSW])-|(?<!\\)-(?=\\[dswDSW])", r"\\-", token)
    if token[1] in "bBwW":
        return f"(?a:{token})"  # Its words are ASCII, so `\bAPI\b` is found in the midst of Chinese.
    if token[1].isalpha() and token[1] not in _ESCAPED_LETTERS:
        return token[1]
    return token
