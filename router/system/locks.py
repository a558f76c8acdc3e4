"""Locks between processes. The system releases one when its holder dies, however it dies."""

import fcntl
import os
import time


class Locked:
    """Holds a file or a folder for a `with` block, and gives its descriptor. Raises TimeoutError."""

    def __init__(self, path: str, seconds: float, flags: int = os.O_RDONLY) -> None:
        self._path, self._seconds, self._flags = path, seconds, flags

    def __enter__(self) -> int:
        self._descriptor = os.open(self._path, self._flags, 0o600)
        deadline = time.monotonic() + self._seconds
        while True:
            try:
                fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return self._descriptor
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    os.close(self._descriptor)
                    raise TimeoutError(f"another process holds {self._path}") from None
                time.sleep(0.005)

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)
