"""A conversation with Claude Code, under `-p` or on its interactive screen, behind one interface."""

import json
import re

from tests.clients.dialogue import Dialogue, Terminal, Wording

_HOOK_OUTPUT = re.compile(r"UserPromptSubmit .*(?:\n  .+)*")
_TURN_END = re.compile(r"Reply \d+\.|blocked by hook|Compacted|Unknown command")
_IDLE = "? for shortcuts"


class Conversation(Dialogue):
    wording = Wording(
        notice="UserPromptSubmit says: ",
        answer="UserPromptSubmit operation blocked by hook:\n",
        note=r"hook additional context: (.*)",
        invocation=r"Launching skill: (.+)",
    )

    def __init__(self, client, *options):
        super().__init__(client, "--permission-mode", "default", *options)

    def listings(self):
        attachments = (record.get("attachment", {}) for record in self.client.transcript(self.session))
        return [attachment for attachment in attachments if attachment.get("type") == "skill_listing"]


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


class Screen(Conversation, Terminal):
    def __init__(self, client, *options):
        super().__init__(client, *options)
        self._open("--session-id", self.session, *self._options)

    def type(self, message):
        self.press("-l", message)
        # An Enter that arrives together with the text is taken as part of a paste.
        self.wait_for(lambda text: re.search(rf"─\n❯\s{re.escape(message)}", text))
        self.press("Enter")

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
