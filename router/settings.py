"""Reads $SM_HOME/config.yaml. What the hook needs of it is cached, so a warm message never loads YAML."""

import os

from router.errors import UserError
from router.storage.files import read_text
from router.text import truth_of

LARGEST_FILE = 1_000_000
DEFAULTS: dict[str, object] = {
    "learn": True,
    "index_url": "https://github.com/xdm/metaskill/releases/download/index-latest/index.json",
    "search_url": "https://skills.sh/api/search",
    "sources": [],
}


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
    from router.storage.yaml_text import read_mapping, read_nodes  # Most homes have no such file.

    try:
        source = read_text(path, LARGEST_FILE)
        given, root = read_mapping(source), read_nodes(source)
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
        if truth_of(value) is None:
            raise UserError(f"{path}: {key} must be true or false")
        return truth_of(value)
    if key == "sources":
        listed = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in listed):
            raise UserError(f"{path}: {key} must be a list of addresses")
        return list(filter(None, listed))
    if not isinstance(value, str):
        raise UserError(f"{path}: {key} must be an address, or off")
    return value
