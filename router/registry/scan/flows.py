"""Follows a value through a script's variables and files, read as text in any language."""

import re
from collections.abc import Callable

# A longer line is a program that was minified. Its short names are reused, so nothing can be followed there.
LONGEST_STATEMENT = 2_000
DOWNLOADER = r"\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)\b"


def any_of(*patterns: str) -> re.Pattern[str]:
    """Every repeat in a pattern is to be bounded, so that the time stays linear."""
    return re.compile("|".join(patterns), re.IGNORECASE | re.MULTILINE)


# Each gives the variable that takes its value from the rest of the statement.
_ASSIGNMENT = any_of(
    r"[ \t]{0,40}(?:(?:export|const|let|var|local) )?\$?(\w{1,60})"
    r"(?:\[[^\]\n]{0,80}\]|: [\w\[\], |]{1,60})?[ \t]{0,3}\+?=(?![=>])",
    r"(?=[ \t]{0,40}with [^\n]{1,300} as (\w{1,60}):)",
    r"[ \t]{0,40}for \(?(?:const |let |\w{1,60}, )?(\w{1,60}) (?:in|of)\b",
    r"[ \t]{0,40}(\w{1,60})\.(?:append|extend|push|update)\(",
)
# A callback's parameter, and what it adds to, take their value from the call.
_CALLBACK = re.compile(r"\b(\w{1,60})(?:\)? =>| \+=)")
# A file that a command fills from the rest of the statement.
_FILLED = any_of(
    r"(?:(?<![=-])>>? ?|\btar -?\w{0,5}f |\bzip (?:-\w{1,5} ){0,3})[\"']?(?!/dev/)([\w~$/.{}-]{2,200})"
)
# One setting picked out of many, as in env.BASE_URL, is not all of them.
_VARIABLE = re.compile(r"(?<![.\w\"'/-])\w{1,60}\b(?!=|/|\.[A-Z_]{2}|(?:\[|\.get\()[\"'][A-Z_]{2})")
_PATH = re.compile(r"[\w~$/.{}-]{2,200}")
# A name is seldom still the same variable further on, and in a long file everything would reach everything.
FARTHEST_USE = 40


def flows(code: str, is_source: Callable[[str], object], sink_part: Callable[[str], str]) -> bool:
    """Whether a source, or a variable or a file that was filled from one, stands in the sink of some statement."""
    variables: dict[str, int] = {}  # With the number of the statement that filled each.
    files: set[str] = set()

    def carries(text: str, number: int) -> bool:
        if is_source(text) or (files and not files.isdisjoint(_PATH.findall(text))):
            return True
        named = variables.keys() & _VARIABLE.findall(text) if variables else ()
        return any(name.isupper() or number - variables[name] <= FARTHEST_USE for name in named)

    for number, statement in enumerate(_statements(code)):
        assigned = _ASSIGNMENT.match(statement)
        value = statement[assigned.end() :] if assigned else statement
        if not carries(value, number):
            continue
        if "=>" in value:
            variables |= dict.fromkeys(_CALLBACK.findall(value), number)
        if (sink := sink_part(value)) and carries(sink, number):
            return True
        name = next(filter(None, assigned.groups())) if assigned else ""
        if name and "header" not in name.lower():  # A key in a header is how an API is called.
            variables[name] = number
        files.update(_FILLED.findall(value))
    return False


def _statements(code: str) -> list[str]:
    lines = [line for line in code.split("\n") if line.strip() and len(line) <= LONGEST_STATEMENT]
    return [statement for line in lines for statement in line.split(" && ")]
