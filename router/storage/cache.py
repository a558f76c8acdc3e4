"""Values that can be worked out again: in files of $SM_HOME/cache, where damage reads as absence, or in memory."""

import marshal
import os
import time
from zlib import crc32

from router.storage import home, private_path
from router.storage.files import Draft, remove
from router.system.paths import replace_file, scandir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Raise this when the shape of a view, a profile or a conversation changes.
CACHE_FORMAT = 6


def pack(value: "Any") -> bytes:
    body = marshal.dumps(value)
    return crc32(body, CACHE_FORMAT).to_bytes(4) + body


def unpack(packed: bytes) -> "Any":
    """The value, or None if it is damaged or of another format."""
    body = packed[4:]
    return marshal.loads(body) if body and packed[:4] == crc32(body, CACHE_FORMAT).to_bytes(4) else None


def read_cached(path: str) -> "Any":
    try:
        with open(path, "rb", buffering=0) as file:
            return unpack(file.read())
    except OSError:
        return None


def write_cached(value: "Any", *place: str) -> None:
    """Does not wait for the disk, as a write of the user's data does."""
    path = private_path("cache", *place)
    with Draft(path) as draft:
        with open(draft, "wb") as file:
            file.write(pack(value))
        replace_file(draft, path)


def cached_files(folder: str) -> list[os.DirEntry[str]]:
    """Only those named by a hash, as ours are: $SM_HOME may be a folder that holds the user's things too."""
    path = home("cache", folder)
    if not os.path.isdir(path):
        return []
    return [file for file in scandir(path) if is_hash(file.name.partition(".")[0]) and file.is_file()]


def is_hash(name: str) -> bool:
    return len(name) >= 8 and not name.strip("0123456789abcdef-")


def expire(folder: str, seconds: float) -> None:
    """Deletes the files that have not been written for so long."""
    for file in cached_files(folder):
        if time.time() - file.stat().st_mtime >= seconds:
            discard(file.path)


def discard(path: str) -> None:
    """Windows deletes no file that another process has open or mapped. The next pruning will."""
    try:  # noqa: SIM105 (contextlib is too slow to import in the hook)
        remove(path)
    except PermissionError:
        pass


class Memo(dict["Any", "Any"]):
    """A function's results by argument. It starts afresh when full, so that a long-lived process does not grow."""

    def __init__(self, function: "Callable[[Any], Any]", most: int) -> None:
        self._function = function
        self._most = most

    def __missing__(self, key: object) -> object:
        if len(self) >= self._most:
            self.clear()
        value = self[key] = self._function(key)
        return value
