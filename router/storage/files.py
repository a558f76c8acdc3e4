"""Reads that are bounded, and writes that happen whole or not at all."""

import io
import os
import stat

from router.system.paths import realpath, replace_file


def read_bounded(path: str, most_bytes: int) -> bytes:
    """Raises OSError, or ValueError with a cause that completes "FILE cannot be read: ..."."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for ever.
        raise ValueError("not a regular file")
    if status.st_size > most_bytes:
        raise ValueError(f"larger than {most_bytes / 1_000_000:g} MB")
    with open(path, "rb") as file:
        return file.read(status.st_size)


def read_text(path: str, most_bytes: int) -> str:
    """A file that people write. Raises only ValueError, with a cause as read_bounded gives it."""
    try:
        return io.TextIOWrapper(io.BytesIO(read_bounded(path, most_bytes)), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line}: it is not UTF-8 text") from error
    except OSError as error:
        raise ValueError(error.strerror) from error


def read_or_empty(path: str) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read()


class Draft:
    """A path beside a file's, for a `with` block to write and then rename. Whatever is left there is deleted."""

    def __init__(self, path: str) -> None:
        self._path = f"{path}.{os.getpid()}.tmp"

    def __enter__(self) -> str:
        return self._path

    def __exit__(self, *_: object) -> None:
        remove(self._path)


def write_through(file: io.BufferedWriter, content: bytes) -> None:
    """Waits for the disk."""
    file.write(content)
    file.flush()
    os.fsync(file.fileno())


def write_atomically(path: str, content: bytes) -> None:
    """Replaces the file that `path` leads to, keeping any links to it and its permissions."""
    target = realpath(path)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    mode = os.stat(target).st_mode & 0o777 if os.path.exists(target) else 0o600
    with Draft(target) as draft:
        with open(draft, "wb") as file:
            os.chmod(draft, mode)
            write_through(file, content)
        replace_file(draft, target)


def remove(path: str) -> None:
    try:  # noqa: SIM105 (contextlib is too slow to import in the hook)
        os.remove(path)
    except FileNotFoundError:
        pass
