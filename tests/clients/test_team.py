"""A colleague's clone, and teaching, inside Claude Code."""

import json
import re

import pytest

from tests.clients.conftest import need
from tests.clients.conversations import Printed
from tests.clients.steps import assert_used
from tests.clients.test_finding import Dialogs
from tests.learning.test_team import ODD, git, share
from tests.sandbox import ASK_SQL, Sandbox

pytestmark = pytest.mark.host


def test_a_clone_that_the_client_trusts_routes_as_its_author_taught(client, box, tmp_path):
    (tmp_path / "author").mkdir()
    author = Sandbox(tmp_path / "author")
    share(author)
    git(box.two_skills().init(), "clone", author.project, ".")
    conversation = Printed(client)

    assert_used(conversation.say(ODD), "changelog")
    assert conversation.say(ASK_SQL).is_untouched


def test_a_batch_costs_one_permission_prompt(client, box, request):
    need("tmux")
    note = box.two_skills().init().say("/sm teach").note
    command = re.search(r"^.* <<'EOF'$", note, re.MULTILINE)[0]
    lessons = {"changelog": {"examples": [ODD], "words": ["gazette"]}, "sql-tuning": {"words": ["explain"]}}
    conversation = Dialogs(client)
    request.addfinalizer(conversation.close)
    client.script(("Bash", {"command": f"{command}\n{json.dumps(lessons)}\nEOF"}))

    conversation.wait_for(lambda text: "? for shortcuts" in text)
    conversation.type("/sm teach")
    conversation.accept("Do you want to proceed?")
    conversation.wait_for(lambda text: "Reply 1." in text)

    task, result = client.requests()
    assert command in task
    assert "Taught 2 skills.\nEvery skill is taught." in result
    assert box.match(ODD)["skill"] == "changelog"
