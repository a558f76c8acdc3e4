"""The one reader of YAML, so that every file has the same limits. Every scalar is read as a string."""

import yaml

DEEPEST_NESTING = 40
# An alias counts as all that it stands for: a few nested ones can stand for gigabytes.
LARGEST_EXPANSION = 2_000_000
# The base loader builds only strings, lists and mappings, so no tag in a file constructs an object.
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class BadYaml(ValueError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")
        self.line = line
        self.problem = problem


class OverLimit(BadYaml):
    """Valid YAML, perhaps, that would cost too much to read."""


def read_mapping(source: str) -> dict[str, object]:
    """Raises BadYaml, also for a file that is not `key: value` lines."""
    try:
        _check(source)
        keys = yaml.load(source, _Loader) or {}
    except yaml.YAMLError as error:
        raise _described(error) from error
    if not isinstance(keys, dict):
        raise BadYaml(1, "it is not a list of `key: value` lines")
    return keys


def read_nodes(source: str) -> yaml.Node | None:
    """For a reader that names the line of a wrong value. None for an empty file. Raises BadYaml."""
    try:
        _check(source)
        root: yaml.Node | None = yaml.compose(source, _Loader)
    except yaml.YAMLError as error:
        raise _described(error) from error
    return root


def line_of(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _check(source: str) -> None:
    """Goes by the parser's events, because libyaml recurses when it loads, and would crash."""
    if control := yaml.reader.Reader.NON_PRINTABLE.search(source):
        raise BadYaml(source.count("\n", 0, control.start()) + 1, f"it holds the control character {control[0]!a}")
    size = 0
    anchored: dict[str | None, int] = {}
    unclosed: list[tuple[str | None, int]] = []  # Each collection's anchor, and the size where it began.
    for event in yaml.parse(source, _Loader):
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = len(event.value) + 1
            size += len(event.value) + 1
        elif isinstance(event, yaml.AliasEvent):
            if any(event.anchor == anchor for anchor, _ in unclosed):
                raise OverLimit(line, "an alias stands inside what it refers to")
            size += anchored.get(event.anchor, 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = unclosed.pop()
            anchored[anchor] = size - start
        if len(unclosed) > DEEPEST_NESTING:
            raise OverLimit(line, f"it nests more than {DEEPEST_NESTING} levels deep")
        if size > LARGEST_EXPANSION:
            raise OverLimit(line, f"its aliases stand for more than {LARGEST_EXPANSION:,} characters")


def _described(error: yaml.YAMLError) -> BadYaml:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return BadYaml(error.problem_mark.line + 1, str(error.problem))
    return BadYaml(1, str(error).split("\n")[0])
