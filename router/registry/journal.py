"""The log of finds, questions and answers: JSON Lines at the policy's `log.path`. It holds no message."""

import json
import os
import time

from jiter import from_json

from router.registry.policy import Policy
from router.storage import private_path
from router.storage.documents import data_lock
from router.storage.files import remove, write_atomically
from router.storage.json_values import mapping, text
from router.storage.log import log_failure
from router.text import timestamp

FORMAT = 1
_KEYS = {"format", "ts", "event", "pkg", "phrase", "outcome"}


def record(policy: Policy, event: str, pkg: str = "", phrase: str = "", outcome: str = "") -> None:
    facts = {"ts": timestamp(time.time()), "event": event, "pkg": pkg, "phrase": phrase, "outcome": outcome}
    line = json.dumps({"format": FORMAT, **facts}).encode() + b"\n"
    try:
        private_path("")
        os.makedirs(os.path.dirname(policy.path), exist_ok=True)
        with data_lock():
            _drop_old(policy)
            _append(policy.path, line)
    except OSError as error:
        log_failure(error)


def entries(policy: Policy) -> list[dict[str, object]]:
    """Oldest first."""
    oldest = _oldest_kept(policy)
    return [entry for entry in map(_parsed, _lines(policy)) if entry and text(entry.get("ts")) >= oldest]


def erase(policy: Policy) -> None:
    """Removes our lines, and the file if it holds nothing else. It takes no lock, so a purge may hold one."""
    lines = _lines(policy)
    foreign = [line for line in lines if not _parsed(line)]
    if len(foreign) == len(lines):
        return
    if foreign or os.path.islink(policy.path):  # We make no link, so one is the user's.
        write_atomically(policy.path, b"".join(foreign))
    else:
        remove(policy.path)


def _append(path: str, line: bytes) -> None:
    with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        if file.tell():
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":  # Joined to somebody else's last line, ours could never be removed.
                file.write(b"\n")
        file.write(line)


def _lines(policy: Policy, most_bytes: int = -1) -> list[bytes]:
    if not os.path.isfile(policy.path):
        return []
    with open(policy.path, "rb") as file:
        return file.readlines(most_bytes)


def _parsed(line: bytes) -> dict[str, object]:
    """Empty unless the line is one of ours."""
    try:
        entry = mapping(from_json(line))
    except ValueError:
        return {}
    return entry if entry.get("format") == FORMAT and entry.keys() == _KEYS else {}


def _oldest_kept(policy: Policy) -> str:
    return timestamp(max(0, time.time() - min(policy.retention_days, 36_500) * 86_400))


def _drop_old(policy: Policy) -> None:
    """Lines that are not ours stay: `log.path` may name a file that holds more."""
    oldest = _oldest_kept(policy)

    def is_old(line: bytes) -> bool:
        return (text(_parsed(line).get("ts")) or oldest) < oldest

    if any(map(is_old, _lines(policy, 1000))):
        write_atomically(policy.path, b"".join([line for line in _lines(policy) if not is_old(line)]))
