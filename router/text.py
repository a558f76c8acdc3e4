"""Small helpers for text that is shown to people."""

import os

_SHELL_SAFE = dict.fromkeys(map(ord, "@%+=:,./-_"), "a")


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
    home, path = os.path.expanduser("~"), path.replace("\n", "\\n")
    return f"~{path.removeprefix(home)}" if path.startswith(home + os.sep) else path


def json_string(text: str) -> str:
    # The json package's own encoder. The package itself imports re, and takes the hook's whole budget.
    from _json import encode_basestring_ascii

    return encode_basestring_ascii(text)


def shell_line(words: list[str]) -> str:
    """As shlex.join, which imports re."""
    return " ".join(
        word if word.isascii() and word.translate(_SHELL_SAFE).isalnum() else "'" + word.replace("'", "'\\''") + "'"
        for word in words
    )


def quoted(name: str) -> str:
    """A name or a path as one quoted string for a model, whatever it holds."""
    return '"{}"'.format(printable(name.replace("\\", "\\\\").replace('"', '\\"')).replace("\n", "\\n"))
