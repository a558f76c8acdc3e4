"""Reads $SM_HOME/config.yaml. What the hook needs of it is cached, so a warm message never loads YAML."""

import os

from router.errors import UserError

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
    except UnicodeError as error:
        raise ValueError(f"it is not UTF-8 text: {error}") from error
    except OSError as error:
        raise ValueError(error.strerror) from error


def read_settings(path: str) -> dict[str, object]:
    if not os.path.lexists(path):
        return DEFAULTS
    from router.catalog.frontmatter import read_mapping

    try:
        given = read_mapping(read_small_file(path))
    except ValueError as error:
        raise UserError(f"{path} cannot be read: {error}") from error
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
