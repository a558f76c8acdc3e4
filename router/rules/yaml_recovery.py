"""Reads round a syntax error, so that one mistyped rule does not take the others with it."""

import re

import yaml

from router.storage.yaml_text import BadYaml, OverLimit, read_nodes

MOST_RETRIES = 20
_HEADING = re.compile(r"\s*(rules|skills|always|never):\s*(#.*)?|---\s*", re.IGNORECASE)
# What a line that cannot be parsed may hold, and the remedy.
_SLIPS = {
    r"^ *\t": "indent with spaces, not tabs",
    "\u00a0": "replace the no-break space with a plain one",
    "^```": "delete the Markdown fence",
    r"[\[,:-]\s*[*!@]|\\": "put single quotes round a glob or a pattern",
}


def sound_part(source: str) -> tuple[yaml.Node | None, list[tuple[int, str]]]:
    """The document without the rules that cannot be parsed, and the line and problem of each of those."""
    try:
        return read_nodes(source), []
    except OverLimit as error:
        return None, [(error.line, f"{error.problem}. The file is skipped")]
    except BadYaml:
        return _without_bad_rules(source.split("\n"))


def _without_bad_rules(lines: list[str]) -> tuple[yaml.Node | None, list[tuple[int, str]]]:
    problems = []

    def skip(rule: range, at: int, error: BadYaml) -> None:
        advice = "".join(f"; {remedy}" for slip, remedy in _SLIPS.items() if re.search(slip, lines[at]))
        problems.append((at + 1, f"it is not valid YAML: {error.problem}{advice}. That rule is skipped"))
        lines[rule.start : rule.stop] = [""] * len(rule)  # The others keep their line numbers.

    # Each is tried alone, because an unclosed quote or bracket is noticed only in some later rule.
    rules = _lines_of_rules(lines)
    for rule in rules:
        try:
            read_nodes("\n".join(lines[rule.start : rule.stop]))
        except BadYaml as error:
            skip(rule, min(rule.start + error.line, rule.stop) - 1, error)
    while True:
        try:
            return read_nodes("\n".join(lines)), problems
        except BadYaml as error:
            misplaced = next((rule for rule in rules if error.line - 1 in rule), None)
            if not misplaced or len(problems) > MOST_RETRIES:
                return None, [
                    *problems,
                    (error.line, f"it is not valid YAML: {error.problem}. The file is skipped"),
                ]
            skip(misplaced, error.line - 1, error)


def _lines_of_rules(lines: list[str]) -> list[range]:
    """By indentation alone. A rule ends where a line begins as its first did, with or without a dash."""
    rules: list[range] = []
    opening = ""  # The first line of the rule at hand.
    for at, line in enumerate(lines):
        if line.strip()[:1] in ("", "#"):
            continue
        is_outside = not opening or _indent(line) <= _indent(opening)
        if is_outside and _HEADING.fullmatch(line):
            opening = ""
        elif not opening or (is_outside and _is_item(line) == _is_item(opening) and line.strip()[0] not in "]}"):
            opening = line
            rules.append(range(at, at + 1))
        else:
            rules[-1] = range(rules[-1].start, at + 1)
    return rules


def _indent(line: str) -> int:
    spaced = line.expandtabs()
    return len(spaced) - len(spaced.lstrip())


def _is_item(line: str) -> bool:
    return line.lstrip().startswith("-")
