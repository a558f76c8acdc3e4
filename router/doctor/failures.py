"""The hook's failures, which it never shows: those in its log, and those of a run that is made to find out."""

import json
import os
import re
import subprocess
import tempfile
import time

from router.hosts.host import Agent
from router.storage import home
from router.storage.files import read_or_empty
from router.system.hook_entry import process_for
from router.system.paths import joinpath

LOG = "hook.log"
TRIAL_SECONDS = 30
# The log also holds notices. A failure has the place where it arose, or the shell's exit status.
_FAILURE = re.compile(r"(?P<at>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d) (?P<what>.*\((?:\S+\.py:\d+|exit \d+).*)")


def last_logged() -> str:
    lines = _lines(home(LOG))
    return lines[-1] if lines else ""


def failures_logged(path: str, since: float = 0) -> list[str]:
    """Oldest first, without their times."""
    earliest = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(since))
    matches = filter(None, map(_FAILURE.fullmatch, _lines(path)))
    return [found["what"] for found in matches if found["at"] >= earliest]


def _lines(path: str) -> list[str]:
    try:
        return read_or_empty(path).decode(errors="replace").splitlines()
    except OSError:
        return []


def trial_failure(command: str, host: Agent) -> str:
    """Runs this installation's own hook command, and returns what went wrong, or "".

    An empty prompt makes the hook load all that it routes with, and then do nothing. The hook always exits 0,
    so its log tells the outcome, and a data folder of its own keeps the trial out of the user's.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        event = {"hook_event_name": host.prompt_event, "prompt": "", "session_id": "trial", "cwd": host.project}
        try:
            done = subprocess.run(
                process_for(command),
                input=json.dumps(event).encode(),
                env=os.environ | {"SM_HOME": scratch},
                cwd=scratch,
                capture_output=True,
                timeout=TRIAL_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return f"no answer in {TRIAL_SECONDS} seconds"
        logged = failures_logged(joinpath(scratch, LOG))
    if done.returncode:
        return f"exit {done.returncode}: {done.stderr.decode(errors='replace').strip()}"
    # A first run with nothing cached may be slow on a busy machine. If real ones are, the user's log says so.
    return next((failure for failure in logged if not failure.startswith("OutOfTime")), "")
