"""The user's data files: read whole, changed under one lock, and never overwritten when they cannot be read."""

import os

from jiter import from_json

from router.errors import UserError
from router.storage import home, private_path
from router.storage.files import write_atomically
from router.system.locks import Locked

LARGEST_FILE = 100_000_000
LOCK_SECONDS = 2.5


def data_lock() -> Locked:
    """Hold it from reading a file to writing it back, so that no update is lost."""
    return Locked(private_path(""), LOCK_SECONDS)


def read_bytes(*parts: str) -> bytes | None:
    """None if there is no such file."""
    path = home(*parts)
    if not os.path.isfile(path):
        if os.path.lexists(path):
            raise UserError(f"{path} is not a regular file")
        return None
    try:
        with open(path, "rb") as file:
            return file.read(min(os.path.getsize(path), LARGEST_FILE) + 1)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}") from error


def parse_object(content: bytes, label: str) -> dict[str, object]:
    if len(content) > LARGEST_FILE:
        raise UserError(f"{label} is larger than {LARGEST_FILE // 1_000_000} MB")
    try:
        parsed = from_json(content.removeprefix(b"\xef\xbb\xbf"), catch_duplicate_keys=True)
    except ValueError as error:
        raise UserError(f"{label} is not valid JSON in UTF-8: {error}") from error
    if not isinstance(parsed, dict):
        raise UserError(f"{label} must hold a JSON object")
    return parsed


def read_document(name: str, version: int, shape: dict[str, type]) -> dict[str, object] | None:
    """A JSON file of the given format whose keys have the given types, or None if there is no such file."""
    content = read_bytes(name)
    if content is None:
        return None
    document = parse_object(content, home(name))
    if document.get("format") != version:
        raise UserError(f'{home(name)} does not hold "format": {version}; a later release may have written it')
    for key, kind in shape.items():
        if not isinstance(document.get(key), kind):
            raise UserError(f'{home(name)}: "{key}" is missing or of the wrong type')
    return document


def write_document(name: str, version: int, document: dict[str, object]) -> None:
    import json

    text = json.dumps({"format": version, **document}, indent=1, ensure_ascii=False)
    write_atomically(private_path(name), f"{text}\n".encode(errors="replace"))
