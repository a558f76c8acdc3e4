"""$SM_HOME: where state lives, how it is written, and the log."""

import os
import time

from router.errors import UserError

LARGEST_LOG = 200_000
# Everything that the router keeps in its home.
STORED = """
    cache/backgrounds cache/bundled cache/conversations cache/indexes cache/reported cache/reviewed cache/searches
    cache/shelves cache/slow-streak cache/slow-told cache/views hook.log hook.log.1 usage.tsv usage.tsv.1
    config.yaml history.json learnt lexicon taught.json trusted.json
    declined.json log.jsonl policy.yaml registry skills-lock.json
""".split()


def home(*parts: str) -> str:
    root = os.path.expanduser(os.environ.get("SM_HOME") or "~/.skill-matcher")
    return "/".join([os.path.abspath(root), *parts])


def private_path(*parts: str) -> str:
    """A file's path in the home, with its folders made and readable by their owner only."""
    if not os.path.isdir(home(*parts[:-1])):
        for depth in range(len(parts)):
            os.makedirs(home(*parts[:depth]), mode=0o700, exist_ok=True)
    return home(*parts)


def read_or_empty(path: str) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read()


def check_writable(paths: list[str]) -> None:
    """For a change to several files, which should not stop halfway."""
    for path in paths:
        folder = os.path.dirname(os.path.realpath(path))
        while not os.path.exists(folder):
            folder = os.path.dirname(folder)
        if not os.access(folder, os.W_OK):
            raise UserError(f"{path} cannot be written, since {folder} is read-only. Nothing was changed.")


def write_atomically(path: str, content: bytes) -> None:
    """Replaces the file that `path` leads to, keeping any links to it and its permissions."""
    target = os.path.realpath(path)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    mode = os.stat(target).st_mode & 0o777 if os.path.exists(target) else 0o600
    draft = f"{target}.{os.getpid()}.tmp"
    try:
        with open(draft, "wb") as file:
            os.chmod(draft, mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        remove(draft)


def remove(path: str) -> None:
    try:  # noqa: SIM105 (contextlib is too slow to import in the hook)
        os.remove(path)
    except FileNotFoundError:
        pass


def log(line: str) -> None:
    try:
        path = private_path("hook.log")
        if os.path.exists(path) and os.path.getsize(path) > LARGEST_LOG:
            os.replace(path, f"{path}.1")
        with open(path, "a", encoding="utf-8", errors="replace") as file:
            file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {line}\n")
    except OSError:
        pass  # A full or read-only disk leaves nowhere to say so.


def log_failure(error: BaseException) -> None:
    """Logs the kind of error and where it arose. Its text is left out wherever it might quote a message."""
    frames = []
    trace = error.__traceback__
    while trace:
        frames.append(f"{os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}")
        trace = trace.tb_next
    is_safe = isinstance(error, OSError | ImportError | UserError)
    log(f"{type(error).__name__}{f': {error}' if is_safe else ''} ({' > '.join(frames)})")
