"""Command lines, quoted for the shell that will read them.

On Windows that may be Git Bash, PowerShell or cmd, and nothing says which. So a line there is one that all three
read alike, wherever there is such a line.
"""

import re
import shlex
import sys

_PLAIN = re.compile(r"[\w./:=+-][\w./:=+@-]*")
# Between double quotes, each of these means something to one of the three.
_SPECIAL = re.compile(r"[$`!%\n]")
# PowerShell takes the typographic marks for quotes too.
_SINGLE_QUOTES = re.compile("['‘’‚‛]")
# Windows PowerShell escapes neither a double quote nor a last backslash, so either would split an argument.
_UNQUOTABLE = str.maketrans('"“”„\\', "''''/")
_PIECE = re.compile(r""""([^"]*)"|'((?:[^']|'')*)'|([^\s"']+)""")
_WORD = re.compile(f"(?:{_PIECE.pattern})+")


def command_line(words: list[str]) -> str:
    return windows_line(words) if sys.platform == "win32" else shlex.join(words)


def words_of(line: str) -> list[str]:
    """The reverse of command_line. Raises ValueError."""
    return windows_words(line) if sys.platform == "win32" else shlex.split(line)


def windows_line(words: list[str]) -> str:
    program, *arguments = (word.translate(_UNQUOTABLE) for word in words)
    # To PowerShell, a line that opens with a quote is a string and no command.
    drive, slash, rest = program.partition("/")
    start = drive + slash + _windows_word(rest) if slash else _windows_word(program)
    return " ".join([start, *map(_windows_word, arguments)])


def _windows_word(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    if not _SPECIAL.search(word):
        return f'"{word}"'
    # PowerShell's rule. Git Bash reads it as safely, and only drops the apostrophes.
    return "'" + _SINGLE_QUOTES.sub(r"\g<0>\g<0>", word) + "'"


def windows_words(line: str) -> list[str]:
    return [_PIECE.sub(_unquoted, word[0]) for word in _WORD.finditer(line)]


def _unquoted(piece: re.Match[str]) -> str:
    in_double, in_single, bare = piece.groups("")
    return in_double + in_single.replace("''", "'") + bare
