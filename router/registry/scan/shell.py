"""Knows a trivial shell script: one that only prints, through builtins that start and evaluate nothing."""

import re

_VARIABLE = r"\$(?:[\w@#?*]|\{\w++\})"
_WORD = rf"""(?:[\w.,:/=+%@-]|{_VARIABLE}|'[^']*+'|"(?:[^"$`\\]|\\[nt]|{_VARIABLE})*+")++"""
_ARGUMENTS = rf"(?:[ \t]++(?:{_WORD}|>&2))*+"
# printf assigns to a variable with -v or %n, so its format must be there to read.
_FORMAT = r"""(?P<quote>['"])(?!-)(?:[\w .,:!=-]|\\[nt]|%s)*+(?P=quote)"""
_COMMAND = "|".join(
    (
        rf"(?:echo|exit|false|pwd|true|:){_ARGUMENTS}",
        rf"printf[ \t]++{_FORMAT}{_ARGUMENTS}",
        r"set(?:[ \t]++(?:-[euo]++|pipefail))++",
        # The variables that steer a shell are in capitals, but for zsh's kinds of path.
        rf"(?!\w*path=)[a-z][a-z_\d]*+={_WORD}",
    )
)
_COMMENT = r"(?<![^ \t\n])#[^\n]*+"
_STATEMENT = re.compile(rf"[ \t]*+(?:{_COMMAND})?[ \t]*+(?:{_COMMENT})?(?:[\n;]|&&|\|\||\Z)", re.ASCII)


def first_unknown(text: str) -> str:
    """The first line that may do more than print, or "" if there is none."""
    position = 0
    while position < len(text):
        statement = _STATEMENT.match(text, position)
        if not statement:
            return text[position:].lstrip(" \t").partition("\n")[0]
        position = statement.end()
    return ""
