"""Splits a skill file into its frontmatter and body, as leniently as the host does and no more."""

import re

from router.catalog.problems import NO_PROBLEM, Problem, problem
from router.storage.yaml_text import BadYaml, OverLimit, read_mapping

LONGEST_FRONTMATTER = 65_536
# The host ends the block at three dashes anywhere. In the middle of a line they are read here as the author's text.
_FENCED = re.compile(r"---[ \t]*\n(.*?)(?:^[ \t]*---+[ \t]*|---[ \t]*$)", re.DOTALL | re.MULTILINE)
_ONE_LINE_VALUE = re.compile(r"^([A-Za-z_-]+):[ \t]+(\S.*)$", re.MULTILINE)
_NEEDS_QUOTES = re.compile(r": |[][{}*&#!|>%@`]")
_WORD_AND_COMMENT = re.compile(r"[\w-]+[ \t]+#")
# PyYAML refuses these, and the host does not.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def split(text: str) -> tuple[dict[str, object], str, Problem]:
    """The keys, the body, and what was wrong with the frontmatter."""
    fenced = _FENCED.match(text, endpos=LONGEST_FRONTMATTER)
    if not fenced and _FENCED.match(text.lstrip(), endpos=LONGEST_FRONTMATTER):
        return {}, text, problem("late-frontmatter")
    if not fenced:
        return {}, text, problem("no-frontmatter")
    body = text[fenced.end() :].lstrip("\n")
    try:
        keys, fault = _read_keys(_CONTROL.sub(" ", fenced[1]))
    except OverLimit as error:
        return {}, body, problem("yaml-over-limit", line=error.line + 1, cause=error.problem)
    return keys, body, fault


def _read_keys(source: str) -> tuple[dict[str, object], Problem]:
    """Tries again with the values in quotes, as the host does. Raises OverLimit, which quotes must not hide."""
    try:
        return read_mapping(source), NO_PROBLEM
    except OverLimit:
        raise
    except BadYaml as error:
        line = error.line + 1  # The opening fence is the file's first line.
        cause = error.problem
    try:
        keys = read_mapping(_ONE_LINE_VALUE.sub(_quoted, source).expandtabs(2))
    except OverLimit:
        raise
    except BadYaml:
        return {}, problem("bad-yaml", cause, line=line)
    return keys, problem("needs-quotes", cause, line=line)


def _quoted(line: re.Match[str]) -> str:
    key, value = line[1], line[2].rstrip()
    is_quoted = value[0] in "\"'" and value[-1] == value[0]
    # Quoted whole, `false # why` would no longer be a switch.
    is_commented = key != "description" and _WORD_AND_COMMENT.match(value)
    if is_quoted or is_commented or not _NEEDS_QUOTES.search(value) or _is_list(value):
        return line[0]
    return "{}: '{}'".format(key, value.replace("'", "''"))


def _is_list(value: str) -> bool:
    try:
        return value[0] + value[-1] == "[]" and bool(read_mapping(f"key: {value}"))
    except BadYaml:
        return False
