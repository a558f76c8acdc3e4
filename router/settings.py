"""Reads $SM_HOME/config.yaml. What the hook needs of it is cached, so a warm message never loads YAML."""

import os

from router.errors import UserError

TYPE_CHECKING = False
if TYPE_CHECKING:
    import yaml

LARGEST_FILE = 1_000_000
DEFAULTS: dict[str, object] = {
    "learn": True,
    "index_url": "https://github.com/xdm/metaskill/releases/download/index-latest/index.json",
    "search_url": "https://skills.sh/api/search",
    "sources": [],
}
TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def read_small_file(path: str) -> str:
    """Raises ValueError, with the cause."""
    if not os.path.isfile(path) or os.path.getsize(path) > LARGEST_FILE:
        raise ValueError(f"it is not a regular file of at most {LARGEST_FILE // 1_000_000} MB")
    try:
        with open(path, encoding="utf-8-sig") as file:
            return file.read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line}: it is not UTF-8 text") from error
    except OSError as error:
        raise ValueError(error.strerror) from error


def read_yaml(path: str) -> "tuple[dict[str, object], yaml.Node | None]":
    """A file's keys, and the nodes that know their lines. Raises ValueError, naming the line."""
    import yaml

    from router.catalog.frontmatter import read_mapping

    source = read_small_file(path)
    if control := yaml.reader.Reader.NON_PRINTABLE.search(source):
        line = source.count("\n", 0, control.start()) + 1
        raise ValueError(f"line {line}: it holds the control character {control[0]!a}")
    try:
        keys = read_mapping(source)
    except ValueError as error:
        raise ValueError(error if str(error).startswith("line ") else f"line 1: {error}") from error
    # The same parser both times: PyYAML's own refuses tabs that libyaml accepts.
    return keys, yaml.compose(source, getattr(yaml, "CBaseLoader", yaml.BaseLoader))


def has_file(path: str) -> bool:
    """Raises UserError for a file that was saved under nearly this name, and would be ignored."""
    if os.path.lexists(path):
        return True
    for near in (path.removesuffix("yaml") + "yml", f"{path}.txt"):
        if os.path.lexists(near):
            raise UserError(f"{near} must be named {os.path.basename(path)}")
    return False


def read_settings(path: str) -> dict[str, object]:
    if not has_file(path):
        return DEFAULTS
    try:
        given, root = read_yaml(path)
    except ValueError as error:
        raise UserError(f"{path} cannot be read: {error}") from error
    names = [name for name, _ in root.value] if root and given else []
    for at, name in enumerate(names):
        if any(name.value == earlier.value for earlier in names[:at]):
            raise UserError(f"{path}, line {name.start_mark.line + 1}: {name.value} is given twice")
    return DEFAULTS | {key: _value(key, value, path) for key, value in given.items()}


def _value(key: str, value: object, path: str) -> object:
    if key not in DEFAULTS:
        raise UserError(f"{path} has the unknown setting {key}; the settings are: {', '.join(DEFAULTS)}")
    if key == "learn":
        if not isinstance(value, str) or value.lower() not in TRUTHS:
            raise UserError(f"{path}: {key} must be true or false")
        return TRUTHS[value.lower()]
    if key == "sources":
        listed = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in listed):
            raise UserError(f"{path}: {key} must be a list of addresses")
        return list(filter(None, listed))
    if not isinstance(value, str):
        raise UserError(f"{path}: {key} must be an address, or off")
    return value
