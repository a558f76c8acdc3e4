"""Rules inside Claude Code."""

import pytest

from tests.clients.conversations import Printed
from tests.clients.steps import assert_used
from tests.sandbox import ASK_CHANGELOG, write

pytestmark = pytest.mark.host


def test_rules_name_a_skill_and_silence_one(box, client, start):
    box.two_skills().init()
    write(box.data / "rules.yaml", "- never: changelog\n  words: draft\n")
    theirs = {"skills": {"sql-tuning": {"promptTriggers": {"intentPatterns": [r"ORD-\d+"]}}}}
    write(box.config / "skills/skill-rules.json", theirs)
    conversation = start(Printed, client)

    assert conversation.say(f"{ASK_CHANGELOG} as a draft").is_untouched
    assert "rules.yaml, line 1" in conversation.say("/sm why").answer
    assert_used(conversation.say("ORD-12"), "sql-tuning")
    assert "skill-rules.json, line 1" in conversation.say("/sm why").answer
    assert box.log() == ""
