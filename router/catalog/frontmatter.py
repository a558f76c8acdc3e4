"""Splits a skill file into its frontmatter and body, as leniently as the host does and no more."""

import re

import yaml

LONGEST_FRONTMATTER = 65_536
DEEPEST_NESTING = 40
# The host ends the block at three dashes anywhere. In the middle of a line they are read here as the author's text.
_FENCED = re.compile(r"---[ \t]*\n(.*?)(?:^[ \t]*---+[ \t]*|---[ \t]*$)", re.DOTALL | re.MULTILINE)
_ONE_LINE_VALUE = re.compile(r"^([A-Za-z_-]+):[ \t]+(\S.*)$", re.MULTILINE)
_NEEDS_QUOTES = re.compile(r": |[][{}*&#!|>%@`]")
_WORD_AND_COMMENT = re.compile(r"[\w-]+[ \t]+#")
# PyYAML refuses these, and the host does not.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")

# The base loader builds only strings, lists and mappings, so no tag in a file constructs an object.
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def split(text: str) -> tuple[dict[str, object], str, str]:
    """The keys, the body, and what was wrong with the frontmatter ("" if nothing)."""
    fenced = _FENCED.match(text, endpos=LONGEST_FRONTMATTER)
    if not fenced and _FENCED.match(text.lstrip(), endpos=LONGEST_FRONTMATTER):
        return {}, text, "no frontmatter: a blank line or a space stands before its opening ---"
    if not fenced:
        return {}, text, "no frontmatter: the file must open with a block between two --- lines"
    source, body = _CONTROL.sub(" ", fenced[1]), text[fenced.end() :].lstrip("\n")
    try:
        return _mapping(source), body, ""
    except yaml.YAMLError as error:
        cause = _describe(error)
    try:
        keys = _mapping(_ONE_LINE_VALUE.sub(_quoted, source).expandtabs(2))
    except yaml.YAMLError:
        return {}, body, f"the frontmatter is not valid YAML, so all its keys are lost: {cause}"
    return keys, body, f"a frontmatter value needs quotes: {cause}"


def read_mapping(source: str) -> dict[str, object]:
    """A whole YAML file of `key: value` lines, as strings. Raises ValueError, naming the line."""
    try:
        return _mapping(source)
    except yaml.YAMLError as error:
        raise ValueError(_describe(error, first_line=1)) from error


def _mapping(source: str) -> dict[str, object]:
    depth = 0
    for event in yaml.parse(source, _Loader):  # libyaml recurses when loading, and would crash.
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST_NESTING:
            raise yaml.YAMLError(f"it nests more than {DEEPEST_NESTING} levels deep")
    keys = yaml.load(source, _Loader) or {}
    if not isinstance(keys, dict):
        raise yaml.YAMLError("it is not a list of `key: value` lines")
    return keys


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
        return value[0] + value[-1] == "[]" and bool(_mapping(f"key: {value}"))
    except yaml.YAMLError:
        return False


def _describe(error: yaml.YAMLError, first_line: int = 2) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"line {error.problem_mark.line + first_line}: {error.problem}"
    return str(error).split("\n")[0]
