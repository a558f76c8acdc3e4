"""A missing skill is offered, installed on a yes and routed, inside Claude Code."""

import time

import pytest

from router.text import quoted
from tests.clients.client import PATIENCE_SECONDS
from tests.clients.conftest import need
from tests.clients.conversations import Screen
from tests.registry.world import ASK_HELM, PKG, GitHub, files_in, index_of, package
from tests.sandbox import SM, write

pytestmark = pytest.mark.host

INSTALL = f"{SM} install {PKG} --force --expect clean --matched 'helm chart'"
OPTIONS = [{"label": "Install helm-chart", "description": "By acme."}, {"label": "No", "description": "Go on."}]
QUESTION = {"question": "Add this skill first?", "header": "Skill", "multiSelect": False, "options": OPTIONS}


class Dialogs(Screen):
    def accept(self, dialog):
        """Chooses the first option. The client ignores keys for a moment after it shows a dialog."""
        self.wait_for(lambda text: dialog in text)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while dialog in self.text():
            assert time.monotonic() < deadline, "the dialog never closed"
            self._tmux("send-keys", "Enter")
            time.sleep(0.5)


def test_a_task_leads_to_a_question_and_a_yes_to_a_skill_that_routes(client, box, tmp_path, request):
    need("tmux")
    GitHub(tmp_path / "github", box).push("acme/skills", package(under="skills/helm-chart/"))
    box.env["SM_INDEX_URL"] = str(write(tmp_path / "index.json", index_of()))
    box.two_skills().init("--discover")
    folder = box.config / "skills/helm-chart"
    conversation = Dialogs(client, "--allowedTools", "Skill")
    request.addfinalizer(conversation.close)

    client.script(("AskUserQuestion", {"questions": [QUESTION]}), ("Bash", {"command": INSTALL}))
    conversation.wait_for(lambda text: "? for shortcuts" in text)
    conversation.type(ASK_HELM)
    conversation.accept("1. Install helm-chart")
    # Nothing approves the command in advance, so the client asks too.
    conversation.wait_for(lambda text: "Do you want to proceed?" in text)
    assert not folder.exists()
    conversation.accept("Do you want to proceed?")
    screen = conversation.wait_for(lambda text: "Reply 1." in text)

    task, answer, result = client.requests()
    assert f"No installed skill fits; the registry has {quoted(PKG)}." in screen
    assert f"first run `{SM} find 'A PHRASE'`" in task and f"On a clear yes run, as printed: {INSTALL}\n" in task
    assert "Install helm-chart" in answer
    assert f"Installed helm-chart in {folder}" in result
    assert files_in(folder) == package()

    # A running client takes some seconds to notice a file, and says so only with the next message.
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not any("helm-chart" in listing["names"] for listing in conversation.listings()):
        assert time.monotonic() < deadline, "the client never listed the new skill"
        time.sleep(1)
        conversation.say("thanks")
    routed = conversation.say(ASK_HELM)
    assert (routed.notices, routed.invoked) == (["Using skill: helm-chart"], ["helm-chart"])
    assert box.log() == ""
