"""The real Codex CLI, under `exec` and on its screen."""

import json
import re
import subprocess
import time

from tests.clients.client import KEY, PATIENCE_SECONDS, Isolated, json_lines
from tests.clients.dialogue import Dialogue, Terminal, Wording
from tests.clients.model_apis import codex_tool
from tests.sandbox import write

_HOOK_OUTPUT = re.compile(r"^(?:↳ Hook · |• (?:Blocked by hook|Hook \w+)).*(?:\n+  [└ ] .*)*", re.MULTILINE)
_IDLE = "? for shortcuts"


def shell(command):
    return codex_tool("exec_command", {"cmd": command})


def patch(body):
    return codex_tool("apply_patch", f"*** Begin Patch\n{body}\n*** End Patch")


class Codex(Isolated):
    host, title = "codex", "Codex"
    package, program = "@openai/codex@0.177.4", "@openai/codex-linux-*/vendor/*/bin/codex"

    def __init__(self, binary, box):
        super().__init__(binary, box)
        self.config = box.home / ".codex"
        # The daemon would copy 400 MB into the scratch home, and outlive the test.
        write(
            self.config / "config.toml",
            'model_provider = "mock"\ncheck_for_update_on_startup = false\n'
            "[analytics]\nenabled = false\n[features]\ndaemon_auto_start = false\n"
            f'[model_providers.mock]\nname = "mock"\nbase_url = "{self._url}/v1"\nenv_key = "MOCK_KEY"\n'
            "request_max_retries = 0\nstream_max_retries = 0\n"
            f'[projects.{json.dumps(str(box.project))}]\ntrust_level = "trusted"\n',
        )

    @property
    def env(self):
        return {**super().env, "MOCK_KEY": KEY}

    def configure(self, tables):
        with (self.config / "config.toml").open("a") as file:
            file.write(f"\n{tables}\n")

    def hooks(self):
        """The hooks as the client itself sees them. No model call is made."""
        hello = {"id": 0, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "0"}}}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        with subprocess.Popen(self.command("app-server"), env=self.env, cwd=self.box.project, **pipes) as app:
            for request in (hello, {"id": 1, "method": "hooks/list", "params": {}}):
                print(json.dumps(request), file=app.stdin, flush=True)
                reply = next(r for r in map(json.loads, app.stdout) if r.get("id") == request["id"])
            app.communicate(timeout=PATIENCE_SECONDS)
        return reply["result"]["data"][0]["hooks"]

    def trust_hooks(self):
        """Records what "Trust all and continue" does for new hooks."""
        for hook in self.hooks():
            if hook["trustStatus"] == "untrusted":
                self.configure(f'[hooks.state.{json.dumps(hook["key"])}]\ntrusted_hash = "{hook["currentHash"]}"')

    def listing(self):
        """Each name and file in the listing of a conversation's first request."""
        sent = self.requests()[-1]
        roots = dict(re.findall(r"^- `(r\d+)` = `(.*)`$", sent, re.MULTILINE))
        entries = re.findall(r"^- (.+?): \(file: ([^/]*)(/.*)\)$", sent, re.MULTILINE)
        return [(name, roots.get(root, root) + rest) for name, root, rest in entries]

    def transcripts(self):
        return set(self.config.glob("sessions/*/*/*/rollout-*.jsonl"))


class Conversation(Dialogue):
    """Start one at a time: its transcript is told from the others by being new."""

    wording = Wording(
        notice="↳ Hook · ",
        answer="• Blocked by hook\n",
        note=r"(?m)^\[skill-matcher\] .*",
        invocation=r"---\\nname: (.+?)\\n",  # In a command's output, which comes as JSON.
    )

    def __init__(self, client, *options):
        super().__init__(client, *options)
        self._others, self._path = client.transcripts(), None

    def records(self):
        self._path = self._path or min(self.client.transcripts() - self._others, default=None)
        return json_lines(self._path) if self._path else []


class Exec(Conversation):
    """One `codex exec` for each message, resuming the one before. It prints neither notices nor answers."""

    def _send(self, message):
        resume = ["resume", records[0]["payload"]["id"]] if (records := self.records()) else []
        done = self.client.completed("exec", "--skip-git-repo-check", *self._options, *resume, "-", stdin=message)
        return re.findall(r"hook: \w+ (?:Failed|Blocked)", done.stderr)


class Screen(Conversation, Terminal):
    def __init__(self, client, *options):
        super().__init__(client, *options)
        self._open("--no-daemon", *options)

    def trust_hooks(self):
        """Answers the review that opens when a hook is new or changed."""
        self.wait_for(lambda text: "Hooks need review" in text)

        def answered(text):
            """The dialog can drop a key that comes just as it opens, so keys are sent until it has gone."""
            if choice := re.search(r"› ([123])\. ", text):
                self.press({"1": "Down", "2": "Enter", "3": "Up"}[choice[1]])
                time.sleep(0.5)
            return not choice and _IDLE in text

        self.wait_for(answered)

    def type(self, message):
        """End a message such as "$sm " with a space, or Enter goes to the skill picker."""
        # As a marked paste: after fast keystrokes, Enter would be taken for a line break.
        self.press("-l", f"\x1b[200~{message}\x1b[201~")
        self.wait_for(lambda text: f"─\n› {message.rstrip()}" in text)
        self.press("Enter")

    def _turns(self):
        return sum(record["payload"].get("type") == "task_complete" for record in self.records())

    def _send(self, message):
        before, turns = self.wait_for(lambda text: _IDLE in text), self._turns()
        self.type(message)
        after = self.wait_for(lambda text: text.count("Worked for ") > before.count("Worked for "))
        self.wait_for(lambda _: self._turns() > turns)
        shown = _HOOK_OUTPUT.findall(after)[len(_HOOK_OUTPUT.findall(before)) :]
        return [re.sub(r"\n(?:  └ |    )", "\n", text) for text in shown]
