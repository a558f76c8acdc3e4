"""Reads $SM_HOME/config.yaml. The result is compiled into the cache, so a warm message never loads YAML."""

import os

from router.errors import UserError

LARGEST_FILE = 100_000
DEFAULTS = {"learn": True}
# While the file cannot be read, nothing is recorded that it may have forbidden.
CAUTIOUS = {"learn": False}
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def read_settings(path: str) -> dict[str, bool]:
    if not os.path.lexists(path):
        return DEFAULTS
    from router.catalog.frontmatter import read_mapping

    if not os.path.isfile(path) or os.path.getsize(path) > LARGEST_FILE:
        raise UserError(f"{path} is not a regular file of at most {LARGEST_FILE // 1000} kB")
    try:
        with open(path, encoding="utf-8-sig") as file:
            given = read_mapping(file.read())
    except (OSError, ValueError) as error:
        raise UserError(f"{path} cannot be read: {error}") from error
    for key, value in given.items():
        if key not in DEFAULTS:
            raise UserError(f"{path} has the unknown setting {key}; the settings are: {', '.join(DEFAULTS)}")
        if not isinstance(value, str) or value.lower() not in _TRUTHS:
            raise UserError(f"{path}: {key} must be true or false")
    return DEFAULTS | {key: _TRUTHS[str(value).lower()] for key, value in given.items()}
