"""A scratch home in which tests use the installed `sm` and the hook command that `sm init` records."""

import json
import os
import subprocess
import sysconfig
import time
import uuid
from pathlib import Path

from router.system.hook_entry import line_of, process_for
from router.system.sm_command import sm_command
from tests.portability import IS_WINDOWS, need_writable_name

if IS_WINDOWS:
    import psutil

SM = str(Path(sysconfig.get_path("scripts"), "sm.exe" if IS_WINDOWS else "sm"))
PRINTED_SM = sm_command()  # How the commands that the router prints begin.

CHANGELOG = "Write release notes and a changelog from merged commits."
SQL_TUNING = "Speed up slow SQL queries with indexes and query plans."
ASK_CHANGELOG = "Write the release notes and changelog from the merged commits"
ASK_SQL = "Speed up the slow SQL query with a better index"


def write(path, content):
    need_writable_name(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def skill_text(name, description, extra="", body="Follow the steps for this task.\n"):
    return f"---\nname: {name}\ndescription: {description}\n{extra}---\n\n{body}"


def command_lines():
    """Of every process, by its id."""
    if IS_WINDOWS:
        return {pid: _command_line_on_windows(pid) for pid in psutil.pids()}
    listing = subprocess.run(["ps", "-Aww", "-o", "pid=,args="], capture_output=True, text=True, errors="replace")
    rows = [line.split(None, 1) for line in listing.stdout.splitlines()]
    return {int(row[0]): row[-1] for row in rows if row and row[0].isdigit()}


def _command_line_on_windows(pid):
    try:
        return " ".join(psutil.Process(pid).cmdline())
    except (psutil.Error, OSError):  # It is not ours, or it is ending.
        return ""


class Reply:
    """What the hook printed: nothing, a notice with a note for the model, or a direct answer."""

    def __init__(self, output):
        self.raw = json.loads(output) if output else {}
        self.notice = self.raw.get("systemMessage", "")
        self.note = self.raw.get("hookSpecificOutput", {}).get("additionalContext", "")
        self.answer = self.raw.get("reason", "")

    @property
    def skill(self):
        return next(iter(self.skills), None)

    @property
    def skills(self):
        """Those of every task, then the rivals."""
        line = self.notice.split("\n")[0]
        if not line.startswith(("Using skill: ", "Hint: ")):
            return []
        picks, _, rivals = line.partition(": ")[2].replace(" — invoking", "").partition(" (or ")
        return picks.split(", ") + (rivals.removesuffix(")").split(", ") if rivals else [])


class Sandbox:
    def __init__(self, home):
        self.home = home
        self.command = [SM]
        self.config = home / ".claude"
        self.data = home / ".skill-matcher"
        self.project = home / "project"
        self.project.mkdir(exist_ok=True)
        self.env = {"HOME": str(home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
        if IS_WINDOWS:
            self.env |= {name: os.environ[name] for name in ("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "TEMP")}
            self.env["USERPROFILE"] = str(home)
        # No test may reach a default address: git speaks only to local repositories, and both registries are off.
        self.env |= {"SM_INDEX_URL": "off", "SM_SEARCH_URL": "off", "GIT_ALLOW_PROTOCOL": "file"}

    def skill(self, name, description, extra="", root=None, **options):
        folder = (root or self.config / "skills") / name
        return write(folder / "SKILL.md", skill_text(name, description, extra, **options))

    def two_skills(self):
        self.skill("changelog", CHANGELOG)
        self.skill("sql-tuning", SQL_TUNING)
        return self

    def sm(self, *arguments, stdin="", status=0, cwd=None):
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            input=stdin,
            env=self.env,
            cwd=cwd or self.project,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def init(self, *options):
        self.sm("init", *options)
        return self

    def match(self, message, **options):
        return json.loads(self.sm("match", "--json", "--", message, **options).stdout)

    def batch(self, *cases):
        lines = "".join(json.dumps({"message": c} if isinstance(c, str) else c) + "\n" for c in cases)
        return [json.loads(line) for line in self.sm("match", "--batch", stdin=lines).stdout.splitlines()]

    def hook_command(self):
        files = (self.config / "settings.json", self.project / ".claude/settings.local.json")
        settings = [json.loads(file.read_bytes()) for file in files if file.exists()]
        groups = [group for found in settings for group in found.get("hooks", {}).get("UserPromptSubmit", [])]
        lines = [line_of(hook) for group in groups for hook in group["hooks"]]
        return next(line for line in lines if "skill-matcher" in line)

    def hook_arguments(self):
        """The process that Claude Code starts."""
        return process_for(self.hook_command())

    def transcript(self, session):
        return self.config / "projects" / f"{session}.jsonl"

    def record(self, session, *records):
        """Appends to a conversation's transcript, as the host does after each turn."""
        self.transcript(session).parent.mkdir(parents=True, exist_ok=True)
        with self.transcript(session).open("a", newline="") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)

    def payload(self, session=None, event="UserPromptSubmit", **fields):
        session = session or str(uuid.uuid4())
        common = {"session_id": session, "transcript_path": str(self.transcript(session)), "cwd": str(self.project)}
        return {**common, "hook_event_name": event, "prompt_id": str(uuid.uuid4()), **fields}

    def run_hook(self, stdin, **env):
        """Runs the recorded command. Whatever it is given, it must exit 0 and print no error."""
        done = subprocess.run(
            self.hook_arguments(),
            input=stdin if isinstance(stdin, bytes) else json.dumps(stdin).encode(),
            env={**self.env, "CLAUDE_PROJECT_DIR": str(self.project), "CLAUDE_CODE_SESSION_ATTENDED": "1", **env},
            cwd=self.project,
            capture_output=True,
            timeout=30,
        )
        assert (done.returncode, done.stderr) == (0, b"")
        return Reply(done.stdout)

    def say(self, prompt, session=None, **env):
        """One message; in a new conversation unless `session` is given."""
        return self.run_hook(self.payload(session, prompt=prompt), **env)

    def log(self):
        path = self.data / "hook.log"
        return path.read_text() if path.exists() else ""

    def builders(self):
        return [pid for pid, line in command_lines().items() if " refresh " in line and f"{self.home}/" in line]

    def settle(self):
        """Waits for any detached builder of this home to finish."""
        deadline = time.monotonic() + 120
        while self.builders():
            assert time.monotonic() < deadline, "a builder never finished"
            time.sleep(0.05)
