"""What a conversation with any client has: messages, what came of each, and perhaps a screen."""

import re
import shutil
import subprocess
import time
import uuid
from dataclasses import dataclass

from tests.clients.client import PATIENCE_SECONDS


@dataclass(frozen=True)
class Wording:
    """How a client tells of a hook and of a skill."""

    notice: str  # What stands before a notice,
    answer: str  # and before an answer.
    note: str  # A pattern for a note in a request,
    invocation: str  # and for the name of a skill that was loaded.


@dataclass
class Exchange:
    """What came of one message."""

    shown: list[str]  # Everything that the client said about prompt hooks, failures included.
    requests: list[str]  # What was new in each model call.
    wording: Wording

    @property
    def notices(self):
        return [text.removeprefix(self.wording.notice) for text in self.shown]

    @property
    def answer(self):
        """What the hook said in place of the model."""
        [text] = self.shown
        assert text.startswith(self.wording.answer) and self.requests == []
        return text.removeprefix(self.wording.answer)

    @property
    def notes(self):
        return re.findall(self.wording.note, "\n".join(self.requests))

    @property
    def invoked(self):
        """The skills that the client loaded at the model's request."""
        return re.findall(self.wording.invocation, "\n".join(self.requests))

    @property
    def is_untouched(self):
        """Whether the prompt reached the model with no word from the router to anyone."""
        return bool(self.requests) and not self.shown and not self.notes


class Dialogue:
    wording: Wording

    def __init__(self, client, *options):
        self.client, self._options = client, options
        self.session = str(uuid.uuid4())

    def say(self, message):
        before = len(self.client.requests())
        shown = self._send(message)
        return Exchange(shown, self.client.requests()[before:], self.wording)

    def close(self):
        pass


class Terminal(Dialogue):
    """An interactive client, on a tmux server of its own."""

    def _open(self, *arguments):
        # Large enough that no line wraps and none scrolls away.
        window = ["-x", "250", "-y", "600", "-c", self.client.box.project]
        self._tmux("new-session", "-d", *window, *self.client.command(*arguments))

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

    def press(self, *keys):
        self._tmux("send-keys", *keys)

    def close(self):
        self._tmux("kill-server")
