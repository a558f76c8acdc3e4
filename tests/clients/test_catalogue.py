"""`/skill`, `/sm list` and the offer of a new skill, inside Claude Code."""

import shlex
import time

import pytest

from tests.clients.client import PATIENCE_SECONDS
from tests.clients.conversations import Screen
from tests.hook.test_offer_new_skill import FOURTH, LETTERS, NAME, OFFER
from tests.sandbox import CHANGELOG, SM, write

pytestmark = pytest.mark.host


def test_skills_are_listed_and_called(client, box, converse):
    box.skill("changelog", CHANGELOG, body="Group the commits. Leave $ARGUMENTS as it is.\n")
    box.skill("ledger", "Ledger conventions.", "user-invocable: false\n")
    long = box.skill("long", "A long one.", body="One more step.\n" * 1_000 + "The last step.\n")
    (box.config / "skills/hollow").mkdir()
    box.init()
    conversation = converse("--allowedTools", "Read")

    listing = conversation.say("/sm list").answer
    for line in (CHANGELOG, "(model only) Ledger conventions.", "hollow: no SKILL.md", "3 skills, 1 broken."):
        assert line in listing
    assert conversation.say("/skill ledger").answer == "ledger is for the model only (user-invocable: false)."
    assert client.requests() == []

    short = conversation.say("/skill changelog since v2")
    assert short.notices == ["Calling skill: changelog"]
    assert "Group the commits. Leave $ARGUMENTS as it is.\n\nsince v2" in short.requests[0]

    client.script(("Read", {"file_path": str(long)}))
    by_file = conversation.say("/skill long for May")
    asked, read = by_file.requests
    assert f'read the whole of "{long}"' in asked and "for May" in asked and "One more step." not in asked
    assert "The last step." in read
    assert box.log() == ""


def test_the_skill_command_hides_none_of_the_users_commands(box, converse):
    """The client takes a folder that holds a skill.md, in any case, for one skill."""
    write(box.config / "commands/greet.md", "Greet the whole team.")
    box.two_skills().init()

    assert "Greet the whole team." in "".join(converse().say("/greet").requests)


def test_a_repeated_request_becomes_a_skill_if_someone_is_watching(client, box, converse):
    box.two_skills().init()
    conversation = converse("--allowedTools", f"Bash({SM} new:*)", "Skill")

    first, second, third = map(conversation.say, LETTERS)

    assert first.is_untouched and second.is_untouched
    if not isinstance(conversation, Screen):
        assert third.is_untouched
        return
    assert third.notices == [OFFER]
    [note] = third.notes
    assert f"run `{SM} new {NAME} " in note

    examples = [part for letter in LETTERS for part in ("--example", letter)]
    client.script(("Bash", {"command": shlex.join([SM, "new", NAME, *examples])}))
    assert f"Created {box.config}/skills/{NAME}/SKILL.md" in conversation.say("yes please").requests[-1]

    # A running client takes some seconds to notice a file, and says so only with the next message.
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not any(NAME in listing["names"] for listing in conversation.listings()):
        assert time.monotonic() < deadline, "the client never listed the new skill"
        time.sleep(1)
        conversation.say("thanks")
    fourth = conversation.say(FOURTH)
    assert (fourth.notices, fourth.invoked) == ([f"Using skill: {NAME}"], [NAME])
    assert box.log() == ""
