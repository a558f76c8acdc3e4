"""Splits a skill file into its frontmatter and body, as leniently as the host does and no more."""

import re

from router.storage.yaml_text import BadYaml, read_mapping

LONGEST_FRONTMATTER = 65_536
# The host ends the block at three dashes anywhere. In the middle of a line they are read here as the author's text.
_FENCED = re.compile(r"---[ \t]*\n(.*?)(?:^[ \t]*---+[ \t]*|---[ \t]*$)", re.DOTALL | re.MULTILINE)
_ONE_LINE_VALUE = re.compile(r"^([A-Za-z_-]+):[ \t]+(\S.*)$", re.MULTILINE)
_NEEDS_QUOTES = re.compile(r": |[][{}*&#!|>%@`]")
_WORD_AND_COMMENT = re.compile(r"[\w-]+[ \t]+#")
# PyYAML refuses these, and the host does not.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def split(text: str) -> tuple[dict[str, object], str, str]:
    """The keys, the body, and what was wrong with the frontmatter ("" if nothing)."""
    fenced = _FENCED.match(text, endpos=LONGEST_FRONTMATTER)
    if not fenced and _FENCED.match(text.lstrip(), endpos=LONGEST_FRONTMATTER):
        return {}, text, "no frontmatter: a blank line or a space stands before its opening ---"
    if not fenced:
        return {}, text, "no frontmatter: the file must open with a block between two --- lines"
    source, body = _CONTROL.sub(" ", fenced[1]), text[fenced.end() :].lstrip("\n")
    try:
        return read_mapping(source), body, ""
    except BadYaml as error:
        cause = f"line {error.line + 1}: {error.problem}"
    try:
        keys = read_mapping(_ONE_LINE_VALUE.sub(_quoted, source).expandtabs(2))
    except BadYaml:
        return {}, body, f"the frontmatter is not valid YAML, so all its keys are lost: {cause}"
    return keys, body, f"a frontmatter value needs quotes: {cause}"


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
