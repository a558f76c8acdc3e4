"""Keeps an object's attributes in a file of the cache, from one run of the hook to the next."""

import os
import time

from router.storage.cache import pack, unpack
from router.storage.files import remove
from router.storage.home import home, private_path
from router.storage.log import log_failure
from router.system.locks import Locked

LOCK_SECONDS = 2


class Kept:
    """Fills the object for a `with` block, and saves it afterwards.

    The file is locked meanwhile. Where it cannot be used, the object stays as it was made.
    """

    def __init__(self, state: object, folder: str, name: str) -> None:
        self._state = state
        self._place = "cache", folder, name
        self._lock: Locked | None = None

    def __enter__(self) -> object:
        try:
            lock = Locked(private_path(*self._place), LOCK_SECONDS, os.O_RDWR | os.O_CREAT)
            self._file, self._lock = lock.__enter__(), lock
            vars(self._state).update(unpack(os.read(self._file, os.fstat(self._file).st_size)) or {})
        except OSError as error:
            log_failure(error)
        return self._state

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._lock:
            try:
                if not failure:
                    os.lseek(self._file, 0, os.SEEK_SET)
                    os.ftruncate(self._file, os.write(self._file, pack(vars(self._state))))
            except OSError as error:
                log_failure(error)
            self._lock.__exit__()


def expire(folder: str, seconds: float) -> None:
    """Deletes the files that have not been written for so long."""
    path = home("cache", folder)
    for file in os.scandir(path) if os.path.isdir(path) else ():
        if time.time() - file.stat().st_mtime >= seconds:
            remove(file.path)
