"""A conversation with the client, under `-p` or on its interactive screen, behind one interface."""

import json
import re
import shutil
import subprocess
import time
import uuid
from dataclasses import dataclass

from tests.host.client import PATIENCE_SECONDS

_SAYS, _BLOCKED = "UserPromptSubmit says: ", "UserPromptSubmit operation blocked by hook:\n"
_HOOK_OUTPUT = re.compile(r"UserPromptSubmit .*(?:\n  .+)*")
_TURN_END = re.compile(r"Reply \d+\.|blocked by hook|Compacted|Unknown command")
_IDLE = "? for shortcuts"


@dataclass
class Exchange:
    """What came of one message."""

    shown: list[str]  # Everything that the client said about prompt hooks, failures included.
    requests: list[str]  # What was new in each model call.

    @property
    def notices(self):
        return [text.removeprefix(_SAYS) for text in self.shown]

    @property
    def answer(self):
        """What the hook said in place of the model."""
        [text] = self.shown
        assert text.startswith(_BLOCKED) and self.requests == []
        return text.removeprefix(_BLOCKED)

    @property
    def notes(self):
        return re.findall(r"hook additional context: (.*)", "\n".join(self.requests))

    @property
    def invoked(self):
        """The skills that the client loaded at the model's request."""
        return re.findall(r"Launching skill: (.+)", "\n".join(self.requests))

    @property
    def is_untouched(self):
        """Whether the prompt reached the model with no word from the router to anyone."""
        return bool(self.requests) and not self.shown and not self.notes


class Conversation:
    def __init__(self, client, *options):
        self.client = client
        self.session = str(uuid.uuid4())
        self._options = ["--permission-mode", "default", *options]

    def say(self, message):
        before = len(self.client.requests())
        shown = self._send(message)
        return Exchange(shown, self.client.requests()[before:])

    def listings(self):
        attachments = (record.get("attachment", {}) for record in self.client.transcript(self.session))
        return [attachment for attachment in attachments if attachment.get("type") == "skill_listing"]

    def close(self):
        pass


class Printed(Conversation):
    """One `claude -p` for each message, resuming the one before."""

    def _send(self, message):
        session = ["--resume" if self.client.transcript(self.session) else "--session-id", self.session]
        output = self.client.run(
            "-p", "--output-format", "stream-json", "--verbose", *session, *self._options, stdin=message
        )
        events = map(json.loads, output.splitlines())
        said = [event["content"] for event in events if event.get("subtype") == "informational"]
        return [text for text in said if text.startswith("UserPromptSubmit")]


class Screen(Conversation):
    """The interactive client, on a tmux server of its own."""

    def __init__(self, client, *options):
        super().__init__(client, *options)
        # Large enough that no line wraps and none scrolls away.
        window = ["-x", "250", "-y", "600", "-c", client.box.project]
        self._tmux("new-session", "-d", *window, *client.command("--session-id", self.session, *self._options))

    def _tmux(self, *arguments):
        command = [shutil.which("tmux"), "-u", "-f", "/dev/null", "-S", self.client.folder / self.session[:8]]
        return subprocess.run([*command, *arguments], env=self.client.env, capture_output=True, text=True).stdout

    def text(self):
        return self._tmux("capture-pane", "-p")

    def wait_for(self, condition):
        """Polls until the condition holds of the screen's text, and returns that text."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition(text := self.text()):
            assert time.monotonic() < deadline, "gave up on this screen:\n" + re.sub(r"\n+", "\n", text)
            time.sleep(0.05)
        return text

    def type(self, message):
        self._tmux("send-keys", "-l", message)
        # An Enter that arrives together with the text is taken as part of a paste.
        self.wait_for(lambda text: re.search(rf"─\n❯\s{re.escape(message)}", text))
        self._tmux("send-keys", "Enter")

    def _send(self, message):
        before = self.wait_for(lambda text: _IDLE in text)
        self.type(message)
        ended = len(_TURN_END.findall(before))
        after = self.wait_for(lambda text: len(_TURN_END.findall(text)) > ended and _IDLE in text)
        # The transcript trails the screen, and the next message's hook reads it.
        for reply in re.findall(r"Reply \d+\.", after)[-1:]:
            self.wait_for(lambda _, reply=reply: reply in str(self.client.transcript(self.session)))
        shown = _HOOK_OUTPUT.findall(after)[len(_HOOK_OUTPUT.findall(before)) :]
        return [re.sub(r"\n +", "\n", text) for text in shown]

    def close(self):
        self._tmux("kill-server")
