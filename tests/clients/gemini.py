"""The real Gemini CLI, under `-p` and on its screen."""

import json
import re
import shutil
import time

from tests.clients.client import KEY, Isolated
from tests.clients.dialogue import Dialogue, Terminal, Wording
from tests.sandbox import write

SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "model": {"name": "gemini-2.5-pro"},  # The default, "auto", asks a second model which one to use.
}
_BLOCKED = "Agent execution blocked: "
_TURN_END = re.compile(rf"Reply \d+\.|{_BLOCKED}|Chat history compressed")
_HOOK_OUTPUT = re.compile(r"^[ℹ⚠] +(?!This request failed)(.*(?:\n  .+)*)", re.MULTILINE)
_IDLE, _BUSY = "Type your message", "esc to cancel"


class Gemini(Isolated):
    host, title = "gemini", "Gemini CLI"
    package, program = "@google/gemini-cli@0.72.0", "@google/gemini-cli/bundle/gemini.js"

    def __init__(self, binary, box):
        super().__init__(binary, box)
        self.config = box.home / ".gemini"
        self.configure()
        write(self.config / "trustedFolders.json", {str(box.project): "TRUST_FOLDER"})

    @property
    def env(self):
        return {**super().env, "GOOGLE_GEMINI_BASE_URL": self._url, "GEMINI_API_KEY": KEY}

    def _launch(self):
        return [shutil.which("node"), self.binary]

    def configure(self, **settings):
        """Writes the user's settings afresh, so call it before `sm init`."""
        write(self.config / "settings.json", f"// Mine.\n{json.dumps(SETTINGS | settings, indent=4)}\n")

    def allow_skills(self):
        """Without this the screen asks before activate_skill, and `-p` does not offer it."""
        rule = '[[rule]]\ntoolName = "activate_skill"\ndecision = "allow"\npriority = 100\n'
        write(self.config / "policies/skills.toml", rule)

    def listing(self):
        """The file of each skill in the latest system prompt."""
        prompt = self.last_request()["systemInstruction"]["parts"][0]["text"]
        return dict(re.findall(r"<skill>\s*<name>(.*?)</name>.*?<location>(.*?)</location>", prompt, re.DOTALL))


class Conversation(Dialogue):
    wording = Wording(
        notice="Hook system message: ",
        answer=_BLOCKED,
        note=r"(?s)<hook_context>(.*?)</hook_context>",
        invocation=r'<activated_skill name="(.*?)">',
    )


class Printed(Conversation):
    """One `gemini -p` for each message, resuming the one before. The first must reach the model."""

    _has_begun = False

    def _send(self, message):
        session = ["--resume" if self._has_begun else "--session-id", self.session]
        self._has_begun = True
        printed = self.client.completed(*session, *self._options, "-p", message).stderr
        return re.findall(rf"(?:Hook system message: |{_BLOCKED}|Hook\(s\) ).*(?:\n  .+)*", printed)


class Screen(Conversation, Terminal):
    def __init__(self, client, *options):
        super().__init__(client, *options)
        self._open("--session-id", self.session, *options)
        # This line stays for three seconds after a hook has ended, so only the one at the start is waited out.
        self.wait_for(lambda text: _is_idle(text) and "Executing Hook" not in text)

    def type(self, message):
        self.press("-l", f"\x1b[200~{message}\x1b[201~")  # As a paste: each key would redraw the screen.
        self.wait_for(lambda text: _IDLE not in text and message.rstrip() in text)
        time.sleep(0.3)  # An Enter that follows the text closely is taken as part of a paste.
        self.press("Enter")

    def _send(self, message):
        before = self.wait_for(_is_idle)
        self.type(message)
        ended = len(_TURN_END.findall(before))
        after = self.wait_for(lambda text: len(_TURN_END.findall(text)) > ended and _is_idle(text))
        shown = _HOOK_OUTPUT.findall(after.rpartition(f"> {message.rstrip()}")[2])
        return [re.sub(r"\n +", "\n", text).removesuffix(" [skill-matcher]") for text in shown]


def _is_idle(text):
    return _IDLE in text and _BUSY not in text
