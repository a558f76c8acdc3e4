"""Locks between processes. The system releases one when its holder dies, however it dies."""

import os
import sys
import time

if sys.platform == "win32":
    import _winapi
    from zlib import crc32

    _ALREADY_TAKEN = (5, 231)  # ERROR_ACCESS_DENIED, ERROR_PIPE_BUSY

    class _Lock:
        """Windows cannot lock a folder. The only instance of a named pipe serves, and leaves no file behind."""

        def __init__(self, path: str, flags: int) -> None:
            self._name = rf"\\.\pipe\skill-matcher-{crc32(os.fsencode(os.path.realpath(path).lower())):08x}"
            self._pipe = 0
            self.descriptor = os.open(os.devnull if os.path.isdir(path) else path, flags | os.O_BINARY)

        def take(self) -> bool:
            mode = _winapi.PIPE_ACCESS_INBOUND | _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE
            try:
                self._pipe = _winapi.CreateNamedPipe(self._name, mode, 0, 1, 0, 0, 0, _winapi.NULL)
            except OSError as error:
                if error.winerror not in _ALREADY_TAKEN:
                    raise
            return bool(self._pipe)

        def close(self) -> None:
            os.close(self.descriptor)
            if self._pipe:
                _winapi.CloseHandle(self._pipe)

else:
    import fcntl

    class _Lock:
        def __init__(self, path: str, flags: int) -> None:
            self.descriptor = os.open(path, flags, 0o600)

        def take(self) -> bool:
            try:
                fcntl.flock(self.descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
            return True

        def close(self) -> None:
            os.close(self.descriptor)


class Locked:
    """Holds a file or a folder for a `with` block, and gives a file's descriptor. Raises TimeoutError."""

    def __init__(self, path: str, seconds: float, flags: int = os.O_RDONLY) -> None:
        self._path = path
        self._seconds = seconds
        self._flags = flags

    def __enter__(self) -> int:
        self._lock = _Lock(self._path, self._flags)
        deadline = time.monotonic() + self._seconds
        while not self._lock.take():
            if time.monotonic() >= deadline:
                self._lock.close()
                raise TimeoutError(f"another process holds {self._path}")
            time.sleep(0.005)
        return self._lock.descriptor

    def __exit__(self, *_: object) -> None:
        self._lock.close()
