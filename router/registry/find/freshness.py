"""Has `sm find` refresh a week-old copy of the registry, in the background."""

import os
import sys
import time

from router.registry.find.row_index import COPIES
from router.storage import home, private_path
from router.storage.files import remove
from router.system.spawn import start_detached

FRESH_SECONDS = 7 * 86_400
_MARK = (COPIES, "synced")


def note_sync(follows_settings: bool) -> None:
    """A copy that was given by hand is never replaced unasked."""
    if follows_settings:
        with open(private_path(*_MARK), "wb"):
            pass
    else:
        remove(home(*_MARK))


def sync_if_old() -> None:
    mark = home(*_MARK)
    if os.access(mark, os.W_OK) and time.time() - os.path.getmtime(mark) > FRESH_SECONDS:
        os.utime(mark)
        start_detached([sys.executable, "-P", "-m", "router", "sync"])
