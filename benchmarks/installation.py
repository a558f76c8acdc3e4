"""A scratch home with the router installed, and a stopwatch for whole processes."""

import json
import statistics
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from router.system.hook_entry import line_of, process_for

SM = str(Path(sys.executable).with_name("sm"))
FLOOR = [sys.executable, "-I", "-S", "-c", "import json"]


@dataclass
class Timing:
    """Seconds for each run of the work, and for the run of the floor that it was paired with."""

    work: list[float]
    floor: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.work)

    @property
    def ratio(self) -> float:
        """Pair by pair, since a shared machine's speed changes within a run."""
        return statistics.median(work / floor for work, floor in zip(self.work, self.floor, strict=True))

    @property
    def slow_ratio(self) -> float:
        """What 95 runs in 100 stay within."""
        return statistics.quantiles(self.work, n=20, method="inclusive")[-1] / statistics.median(self.floor)


class Installation:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.skills = home / ".claude/skills"
        self.project = home / "project"
        self.project.mkdir(parents=True)
        self.env = {"HOME": str(home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
        self.env |= {"SM_INDEX_URL": "off", "SM_SEARCH_URL": "off"}
        self.hook: list[str] = []
        self.routed = 0

    def output(self, command: list[str], stdin: bytes = b"", may_fail: bool = False) -> bytes:
        done = subprocess.run(command, input=stdin, env=self.env, cwd=self.project, capture_output=True)
        if done.returncode and (done.stderr or not may_fail):
            raise SystemExit(f"{command[:2]} failed: {done.stderr.decode()}")
        return done.stdout

    def run(self, command: list[str], stdin: bytes = b"", may_fail: bool = False) -> float:
        start = time.perf_counter()
        output = self.output(command, stdin, may_fail)
        seconds = time.perf_counter() - start
        self.routed += b"additionalContext" in output
        return seconds

    def peak_megabytes(self, command: list[str], stdin: bytes = b"") -> float:
        """The peak memory of the largest process that the command runs."""
        # A child's peak starts from its parent's size, so a small process stands between.
        probe = (
            "import os,sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"
        )
        output = self.output([*FLOOR[:-1], probe, *command], stdin)
        return int(output.split()[-1]) / (1 << 20 if sys.platform == "darwin" else 1 << 10)

    def init(self, *options: str) -> float:
        seconds = self.run([SM, "init", *options])
        settings = json.loads((self.home / ".claude/settings.json").read_bytes())
        self.hook = process_for(line_of(settings["hooks"]["UserPromptSubmit"][0]["hooks"][0]))
        return seconds

    def event(self, prompt: str, session: str = "", transcript: str = "") -> bytes:
        """With no session, a conversation's first message."""
        ids = {"session_id": session or str(uuid.uuid4()), "prompt_id": str(uuid.uuid4())}
        places = {"cwd": str(self.project), "transcript_path": transcript or str(self.home / "none.jsonl")}
        return json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": prompt, **ids, **places}).encode()

    def say(self, prompt: str, session: str = "", transcript: str = "") -> float:
        return self.run(self.hook, self.event(prompt, session, transcript))

    def paired(self, work: Callable[[int], float], runs: int) -> Timing:
        """Alternates the work with the floor, so that a busy machine slows both alike."""
        pairs = [(work(number), self.run(FLOOR)) for number in range(runs + 2)][2:]
        if (log := self.home / ".skill-matcher/hook.log").exists():
            raise SystemExit(f"The hook failed, so its times mean nothing:\n{log.read_text()}")
        return Timing([seconds for seconds, _ in pairs], [floor for _, floor in pairs])
