"""Small helpers for text that is shown to people."""

import time

from router.system.paths import expanduser

LONGEST_QUOTED = 1_000
_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that a terminal shows them and obeys none."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest].rstrip()}…"


def first_word(line: str) -> tuple[str, str]:
    """The first word, and the rest with its inner spacing."""
    word, *rest = line.split(None, 1) or [""]
    return word, "".join(rest).rstrip()


def with_tilde(path: str) -> str:
    """A path as one line for a person."""
    home, path = expanduser("~"), path.replace("\n", "\\n")
    return f"~{path.removeprefix(home)}" if path.startswith(home + "/") else path


def quoted(foreign: str, longest: int = LONGEST_QUOTED) -> str:
    """Somebody else's text as one bounded string, which can pass neither for our words nor for a host's tags."""
    escaped = shortened(foreign, longest).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return '"' + printable(escaped).replace("<", "\\u003c").replace(">", "\\u003e") + '"'


def truth_of(value: object) -> bool | None:
    """What a switch in a file says, or None if it says neither."""
    return _TRUTHS.get(str(value).strip().lower())


def without_login(address: str) -> str:
    """A URL that is safe to show and to store. Over ssh the user's name is part of the address."""
    scheme, separator, rest = address.partition("://")
    if not separator:
        return address
    authority, slash, path = rest.partition("?")[0].partition("/")
    login, at, server = authority.rpartition("@")
    user = login.partition(":")[0] + at if scheme.lower().endswith("ssh") else ""
    return f"{scheme}://{user}{server}{slash}{path}"


def timestamp(seconds: float) -> str:
    """A time as transcripts write it, which sorts as text."""
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{int(seconds % 1 * 1000):03}Z"
