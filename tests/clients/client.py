"""Runs a real client: empty environment, scratch home, made-up key, and no network but the mock."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.sandbox import write

KEY = "made-up-key-for-the-local-mock-only"
CHECKOUT = Path(__file__).parents[2]
# Only a failing test waits this long.
PATIENCE_SECONDS = 90


def unshare():
    return [shutil.which("unshare"), "-n" if os.geteuid() == 0 else "-rn"]


def nsenter(pid):
    user = [] if os.geteuid() == 0 else ["--user", "--preserve-credentials"]
    return [shutil.which("nsenter"), f"--target={pid}", "--net", *user]


def json_lines(path):
    """The whole lines of a file that may be growing, or not there yet."""
    return [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]] if path.exists() else []


class Isolated:
    """A client, the mock and their namespace, for one sandbox."""

    host = ""  # As in --host.
    title = ""
    package = ""  # On npm, with its version.
    program = ""  # A pattern for what to run, in node_modules.

    def __init__(self, binary, box):
        self.binary, self.box = str(binary), box
        # Not under pytest's folder, whose path can be too long for a socket.
        self.folder = Path(tempfile.mkdtemp(prefix="sm-"))
        self.script()
        self._mock = subprocess.Popen(
            [*unshare(), sys.executable, "-s", "-m", "tests.clients.mock_api", self.host, self.folder],
            cwd=CHECKOUT,
            env={},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._url = self._mock.stdout.readline().strip()
        assert self._url, "the mock did not start"

    def close(self):
        self._mock.communicate()
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def env(self):
        return {**self.box.env, "TERM": "xterm-256color", "TMPDIR": str(self.folder)}

    def command(self, *arguments):
        """The only way to the client's binary: through the namespace."""
        devices = Path(f"/proc/{self._mock.pid}/net/dev").read_text().splitlines()[2:]
        assert [line.partition(":")[0].strip() for line in devices] == ["lo"]
        return [*nsenter(self._mock.pid), *self._launch(), *map(str, arguments)]

    def _launch(self):
        return [self.binary]

    def run(self, *arguments, **options):
        return self.completed(*arguments, **options).stdout

    def completed(self, *arguments, stdin="", cwd=None):
        done = subprocess.run(
            self.command(*arguments),
            input=stdin,
            env=self.env,
            cwd=cwd or self.box.project,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def script(self, *calls):
        """Has the model make these (tool, input) calls, or say these texts, next, whatever it is told."""
        write(self.folder / "script.json", calls)

    def requests(self):
        """For each model call so far, the text that was new in it."""
        return json_lines(self.folder / "requests.jsonl")

    def last_request(self):
        return json.loads((self.folder / "last.json").read_bytes())


class Client(Isolated):
    host, title = "claude", "Claude Code"
    package, program = "@anthropic-ai/claude-code@2.1.358", "@anthropic-ai/claude-code-linux-*/claude"

    def __init__(self, binary, box):
        super().__init__(binary, box)
        self.trusted = [box.project]

    @property
    def env(self):
        return {
            **super().env,
            "CLAUDE_CODE_TMPDIR": str(self.folder),
            "ANTHROPIC_BASE_URL": self._url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def _launch(self):
        self._skip_onboarding()
        return super()._launch()

    def _skip_onboarding(self):
        path = Path(self.env.get("CLAUDE_CONFIG_DIR", self.box.home)) / ".claude.json"
        if not path.exists():
            state = {
                "hasCompletedOnboarding": True,
                "theme": "dark",
                "customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []},
                "projects": {str(folder): {"hasTrustDialogAccepted": True} for folder in self.trusted},
            }
            write(path, state)

    def transcript(self, session):
        return [r for path in self.box.config.glob(f"projects/*/{session}.jsonl") for r in json_lines(path)]
