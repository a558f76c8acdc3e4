"""$SM_HOME/hook.log: failures that nobody was there to see."""

import os
import time

from router.errors import UserError
from router.storage import private_path
from router.system.paths import replace_file

LARGEST_LOG = 200_000


def log(line: str) -> None:
    try:
        path = private_path("hook.log")
        if os.path.exists(path) and os.path.getsize(path) > LARGEST_LOG:
            replace_file(path, f"{path}.1")
        with open(path, "a", encoding="utf-8", errors="replace") as file:
            file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {line}\n")
    except OSError:
        pass  # A full or read-only disk leaves nowhere to say so.


def log_failure(error: BaseException) -> None:
    """Logs the kind of error and where it arose. Its text is left out wherever it might quote a message."""
    frames = []
    trace = error.__traceback__
    while trace:
        folder, file = os.path.split(trace.tb_frame.f_code.co_filename)
        frames.append(f"{os.path.basename(folder)}/{file}:{trace.tb_lineno}")
        trace = trace.tb_next
    is_safe = isinstance(error, OSError | ImportError | UserError)
    log(f"{type(error).__name__}{f': {error}' if is_safe else ''} ({' > '.join(frames)})")
