"""The installed router inside Claude Code. The mock model invokes whatever skill a note names."""

import shutil
import time

import pytest

import router
from router.learning.history import read_history
from tests.clients import trees
from tests.clients.client import PATIENCE_SECONDS
from tests.clients.conversations import Printed, Screen
from tests.clients.steps import ASK_GIF, CHAT, GIFS, assert_the_models_replies_count, assert_used, hinted_message
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, CHANGELOG, SQL_TUNING, write

pytestmark = pytest.mark.host


def test_a_task_gets_its_skill_and_chat_gets_nothing(box, converse):
    box.two_skills().init()
    conversation = converse()

    task = conversation.say(ASK_CHANGELOG)

    assert_used(task, "changelog")
    assert "Follow the steps for this task." in task.requests[-1]
    assert conversation.say(CHAT).is_untouched
    assert box.log() == ""


def test_a_hint_needs_someone_watching(box, converse):
    message = hinted_message(box.two_skills().init())
    conversation = converse()

    exchange = conversation.say(message)

    if isinstance(conversation, Screen):
        assert (exchange.notices, exchange.invoked) == (["Hint: changelog — invoking"], ["changelog"])
    else:
        assert exchange.is_untouched
        assert "an unattended run needs 7" in conversation.say("/sm why").answer


def test_sm_forces_a_match(box, converse):
    box.two_skills().skill("agenda", "Plan the agenda for a team off-site.")
    assert box.init().match("the indexes")["action"] == "none"
    conversation = converse()

    for description, name in [("the indexes", "sql-tuning"), ("off-site agenda for the team", "agenda")]:
        exchange = conversation.say(f"/sm {description}")

        assert exchange.notices[0].startswith(f"Using skill: {name}\n")
        assert exchange.invoked == [name]
        assert f"carry out this request:\n\n{description}" in exchange.requests[0]
    assert_used(conversation.say(ASK_CHANGELOG), "changelog")


def test_the_controls_cost_no_model_call(client, box, converse):
    box.two_skills().init()
    conversation = converse()

    assert conversation.say("/sm").answer.startswith("Skill routing is on")
    assert conversation.say("/sm off").answer.startswith("Skill routing is off")
    assert client.requests() == []
    assert conversation.say(ASK_CHANGELOG).is_untouched
    assert conversation.say("/sm on").answer.startswith("Skill routing is on")
    assert_used(conversation.say(ASK_CHANGELOG), "changelog")
    why = conversation.say("/sm why").answer
    assert why.startswith("Last decision: changelog scores")
    assert "intent: cosine" in why  # The evidence needs the message, which comes from the host's transcript.
    assert len(client.requests()) == 3


def test_skills_come_and_go_mid_conversation(box, converse):
    box.skill("changelog", CHANGELOG)
    box.init()
    conversation = converse()
    assert conversation.say(CHAT).is_untouched

    box.skill("sql-tuning", SQL_TUNING)
    box.skill("gif-maker", GIFS)
    shutil.rmtree(box.config / "skills/changelog")

    assert conversation.say(ASK_SQL).notices == ["Using skill: sql-tuning"]
    assert conversation.say(ASK_CHANGELOG).is_untouched
    # A running client takes some seconds to notice a file, and says so only with the next message.
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not any("gif-maker" in listing["names"] for listing in conversation.listings()):
        assert time.monotonic() < deadline, "the client never listed the new skill"
        time.sleep(1)
        conversation.say(CHAT)
    assert_used(conversation.say(ASK_GIF), "gif-maker")


def test_a_plugin_skill(client, box, converse):
    market = trees.marketplace(box.home / "market", kit={})
    box.skill("changelog", CHANGELOG, root=trees.manifest(market / "kit") / "skills")
    box.init()
    client.run("plugin", "marketplace", "add", market)
    client.run("plugin", "install", "kit@market")

    assert_used(converse().say(ASK_CHANGELOG), "kit:changelog")

    client.run("plugin", "disable", "kit@market")
    assert converse().say(ASK_CHANGELOG).is_untouched


def test_a_loaded_skill_is_not_repeated_until_a_compaction(box, converse):
    box.two_skills().init()
    conversation = converse()

    assert_used(conversation.say(ASK_CHANGELOG), "changelog")
    assert conversation.say(ASK_CHANGELOG).is_untouched
    conversation.say("/compact")
    assert_used(conversation.say(ASK_CHANGELOG), "changelog")


def test_a_hook_registered_twice_answers_once(box, converse):
    box.two_skills().init().init("--project")
    # The host drops a command that is the same to the letter, so this one is as from another installation.
    local = box.project / ".claude/settings.local.json"
    write(local, local.read_text().replace("|| true", "|| true; echo >>ran"))
    conversation = converse()

    assert len(conversation.say("/sm the indexes").notes) == 1
    assert_used(conversation.say(ASK_CHANGELOG), "changelog")
    assert (box.project / "ran").exists()


def test_a_deleted_package_lets_the_prompt_through(box, converse):
    settings = box.two_skills().init().config / "settings.json"
    write(settings, settings.read_text().replace(router.__path__[0], str(box.home / "deleted")))

    exchange = converse().say(ASK_CHANGELOG)

    assert exchange.is_untouched
    assert ASK_CHANGELOG in exchange.requests[0]
    assert "the hook could not start" in box.log()


def test_skills_without_a_file_in_reach_are_learnt_from_the_listing(client, box, converse):
    box.skill("gif-maker", GIFS, root=box.home / "added/.claude/skills")
    box.two_skills().init()
    client.trusted.append(box.home / "added")
    # The bundled skill brings tools of its own, so the host would ask before loading it.
    conversation = converse("--add-dir", box.home / "added", "--allowedTools", "Skill")
    conversation.say(CHAT)

    assert_used(conversation.say(ASK_GIF), "gif-maker")
    rebind = "Customize my keyboard shortcuts: rebind keys and add chord bindings in keybindings.json"
    assert_used(conversation.say(rebind), "keybindings-help")
    assert converse().say(ASK_GIF).is_untouched


def test_real_invocations_are_the_use_history(client, box, converse):
    box.two_skills().skill("gif-maker", GIFS)
    box.init()
    conversation = converse()

    client.script(("Skill", {"skill": "sql-tuning"}))
    assert conversation.say(CHAT).invoked == ["sql-tuning"]
    assert read_history().last_used.keys() == {"sql-tuning"}
    assert conversation.say("/changelog for May").is_untouched
    assert read_history().last_used.keys() == {"sql-tuning", "changelog"}
    assert read_history().last_used["changelog"] > read_history().last_used["sql-tuning"]


def test_uninstalling_leaves_nothing_in_the_conversation(box, converse):
    box.two_skills().init()
    assert_used(converse().say(ASK_CHANGELOG), "changelog")

    box.init("--uninstall", "--purge")
    exchange = converse().say(ASK_CHANGELOG)

    assert exchange.is_untouched
    assert "[skill-matcher]" not in exchange.requests[0]
    assert not box.data.exists()


def test_the_models_replies_count(client, box, start):
    box.two_skills().init()

    assert_the_models_replies_count(client, start(Screen, client))


@pytest.mark.parametrize("options", [("--tools", "Read,Bash"), ("--disable-slash-commands",)])
def test_a_conversation_without_the_skill_tool_gets_no_note_once_that_shows(client, box, options):
    box.two_skills().init()
    conversation = Printed(client, *options)
    conversation.say(CHAT)

    assert conversation.say(ASK_SQL).is_untouched
