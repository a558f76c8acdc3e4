"""A client of `sm serve`, as the host is."""

import itertools
import json
import subprocess

from tests.sandbox import Reply


class Server:
    def __init__(self, box, **env):
        self._box = box
        self._numbers = itertools.count(1)
        env = {**box.env, "CLAUDE_PROJECT_DIR": str(box.project), "CLAUDE_CODE_ENTRYPOINT": "cli", **env}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([*box.command, "serve"], env=env, cwd=box.project, **pipes)

    def __enter__(self):
        self.greeting = self.ask("initialize", protocolVersion="2025-06-18")["result"]
        self.send(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}')
        return self

    def __exit__(self, *_):
        assert self.process.communicate(timeout=30)[0] == b""
        assert self.process.returncode == 0

    def send(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def ask(self, method, **params):
        number = next(self._numbers)
        self.send(json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}).encode())
        reply = self.receive()
        assert reply["id"] == number
        return reply

    def hook(self, event):
        return Reply(self.ask("tools/call", name="hook", arguments=event)["result"]["content"][0]["text"])

    def say(self, prompt, session=None):
        return self.hook(self._box.payload(session, prompt=prompt, source="", agent_id=""))
