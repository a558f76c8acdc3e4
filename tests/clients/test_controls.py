"""Controls that take names, `/sm undo` and the reports, inside Claude Code."""

import pytest

from tests.clients.steps import assert_used
from tests.sandbox import ASK_CHANGELOG, ASK_SQL

pytestmark = pytest.mark.host


def test_names_undo_and_the_reports_cost_no_model_call(client, box, converse):
    box.two_skills().init()
    conversation = converse()

    assert "Did you mean changelog?" in conversation.say("/sm mute changlog sql-tuning").answer
    assert "changelog" not in conversation.say("/sm list sql*").answer
    assert conversation.say("/sm doctor").answer == "No problems found."
    assert conversation.say("/sm mute changelog, sql-tuning").answer.count("is muted") == 2
    assert client.requests() == []
    assert conversation.say(ASK_SQL).is_untouched

    assert conversation.say("/sm undo").answer.startswith("Undid the mute of changelog, sql-tuning")
    assert_used(conversation.say(ASK_CHANGELOG), "changelog")
    assert "A skill fired 1 time" in conversation.say("/sm stats").answer
