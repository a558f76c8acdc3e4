"""`/sm` in the conversation."""

import pytest

from router.hook.checkup import MOST_SKILLS_CHECKED
from tests.records import said
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, CHANGELOG, write


@pytest.fixture
def box(box):
    return box.two_skills().init()


def test_off_and_on_toggle_the_flag(box):
    memory = box.config / "CLAUDE.md"
    before = memory.read_text()

    off = box.say("/sm off")
    assert (off.raw["decision"], off.raw["hookSpecificOutput"]["suppressOriginalPrompt"]) == ("block", True)
    assert memory.read_text() == before.replace("routing: on", "routing: off") != before
    assert box.say(ASK_CHANGELOG).raw == {}

    assert "is on" in box.say("  /sm ON ").answer
    assert memory.read_text() == before
    assert box.say(ASK_CHANGELOG).skill == "changelog"


@pytest.mark.parametrize(
    "typed", ["off", "OFF", " false ", "**off**", "off\r", "off, too noisy", "off<!-- x -->", '"off" for now']
)
def test_the_flag_can_be_edited_by_hand(box, typed):
    memory = box.config / "CLAUDE.md"
    memory.write_bytes(memory.read_bytes().replace(b"routing: on", b"routing: " + typed.encode()))

    assert box.say(ASK_CHANGELOG).raw == {}
    assert "is off" in box.say("/sm").answer


def test_prose_that_mentions_the_marker_is_no_block(box):
    prose = write(box.project / "CLAUDE.md", "Leave the `<!-- skill-matcher:start -->` block alone.\n")

    assert str(prose) not in box.say("/sm off").answer
    assert box.say(ASK_CHANGELOG).raw == {}


def test_a_description_passes_the_rules_the_threshold_and_the_flag(box):
    box.sm("off")

    for description in ("is the plan ok?", "queries", '"look over the query plans for me one more time"'):
        reply = box.say(f"/sm {description}")
        assert (reply.skill, "decision" in reply.raw) == ("sql-tuning", False)
        assert '"sql-tuning"' in reply.note


def test_a_description_shows_the_runners_up(box):
    lines = box.say("/sm release notes about the slow query").notice.split("\n")

    assert sorted(line.split()[0] for line in lines[1:]) == ["changelog", "sql-tuning"]


@pytest.mark.parametrize(
    "line", ["off-site agenda for the team", "on call rota", "why is the sky blue", "off please"]
)
def test_a_line_that_only_starts_like_a_control_is_a_description(box, line):
    reply = box.say(f"/sm {line}")

    assert (reply.answer, reply.skill) == ("", None)
    assert reply.notice.startswith("No installed skill matches")
    assert "is on" in box.say("/sm").answer


def test_a_manual_only_skill_is_offered_to_the_user(box):
    box.skill("changelog", CHANGELOG, "disable-model-invocation: true\n")

    reply = box.say(f"/sm {ASK_CHANGELOG}")

    assert "type /changelog" in reply.notice
    assert "Skill tool" not in reply.note


def test_why_explains_a_pick_a_loss_and_a_silence(box):
    assert "No message has been routed" in box.say("/sm why", "a").answer
    message = f"{ASK_CHANGELOG} on indexes"
    box.say(message, "a")
    box.record("a", said(message))

    why = box.say("/sm why", "a").answer
    assert all(part in why for part in ("changelog scores", '"write release notes"', "intent: cosine"))
    assert "sql-tuning lost to changelog by" in box.say("/sm why sql-tuning", "a").answer
    assert "Did you mean changelog?" in box.say("/sm why changelgo", "a").answer

    box.say("thanks!", "a")
    assert "casual chat" in box.say("/sm why", "a").answer


def test_sm_alone_shows_status_and_help(box):
    answer = box.say("/sm").answer

    assert "2 skills" in answer
    assert "/sm why" in answer


def test_lines_that_are_nearly_controls_force_no_skill(box):
    assert box.say("/sm why not changelog").answer.endswith("changelog got no score.")
    assert box.say("/sm stats --days 7").answer.endswith("/sm stats --days 7")
    assert box.say("/sm list --index --json").answer.endswith("/sm list --index --json")


def test_several_names_and_patterns_are_muted_and_unmuted(box):
    assert box.say("/sm mute /Changelog, sql-tuning").answer.count("is muted") == 2
    assert [box.say(message).skill for message in (ASK_CHANGELOG, ASK_SQL)] == [None, None]

    box.say("/sm unmute sql*")
    assert [box.say(message).skill for message in (ASK_CHANGELOG, ASK_SQL)] == [None, "sql-tuning"]


def test_a_mute_for_the_project_leaves_other_projects_alone(box):
    other = box.home / "other"
    other.mkdir()
    box.sm("trust")

    box.say("/sm mute --project changelog", "a")
    assert box.say(ASK_CHANGELOG).skill is None
    assert box.say(ASK_CHANGELOG, CLAUDE_PROJECT_DIR=str(other)).skill == "changelog"

    box.say("/sm undo", "a")
    assert box.say(ASK_CHANGELOG).skill == "changelog"


def test_a_mistaken_control_is_an_error_and_changes_nothing(box):
    expected = {
        "mute changlog sql-tuning": "Did you mean changelog?",
        "unmute changlog": "Did you mean changelog?",
        "teach sql-tuning changlog": "Did you mean changelog?",
        "list changlog": "Did you mean changelog?",
        "list payments:*": "No skill matches payments:*",
        "mute --global sql-tuning": "no option --global",
        "mute --project": "Name the skill",
        "off sql-tuning": "/sm mute NAME",
        "wrong changelog sql-tuning": "Name the one that was right",
    }

    for line, part in expected.items():
        reply = box.say(f"/sm {line}", "a")
        assert part in reply.answer, line
        assert reply.note == ""
    assert box.say(ASK_SQL).skill == "sql-tuning"
    assert box.say("/sm undo", "a").answer.startswith("Nothing to undo")


def test_list_teach_and_why_take_names(box):
    for line in ("list sql", "list SQL-*", "list sql-tuning"):
        listed = box.say(f"/sm {line}").answer
        assert ("sql-tuning" in listed, "changelog" in listed) == (True, False)

    teaching = box.say("/sm teach changelog")
    assert (teaching.notice.startswith("Teaching"), teaching.skill) == (True, None)
    assert box.say("/sm why changelog sql-tuning").answer.count("got no score") == 2


def test_undo_steps_back_through_mutes_and_leaves_earlier_ones(box):
    box.say("/sm mute changelog", "earlier")
    for line in ("mute changelog sql-tuning", "unmute *", "unmute changelog"):
        box.say(f"/sm {line}", "a")

    assert box.say("/sm undo", "a").answer.startswith("Undid the unmute of changelog, sql-tuning")
    assert "Muted: changelog, sql-tuning\n" in box.say("/sm").answer
    assert box.say("/sm undo", "a").answer.startswith("Undid the mute of sql-tuning")
    assert box.say("/sm undo", "a").answer.startswith("Nothing to undo")
    assert "Muted: changelog\n" in box.say("/sm").answer


def test_doctor_answers_in_place_and_sends_a_large_library_to_a_shell(box):
    assert box.say("/sm doctor").answer == "No problems found."
    box.say("/sm mute changelog")
    assert "changelog is muted" in box.say("/sm doctor").answer

    for number in range(MOST_SKILLS_CHECKED):
        box.skill(f"kite-{number}", f"Fly kite number {number}.")
    box.sm("off")
    answer = box.say("/sm doctor").answer

    assert "routing is off" in answer
    assert "changelog is muted" not in answer
    assert answer.endswith("sm doctor")


def test_a_plugins_commands_are_the_same_controls(box):
    assert "changelog is muted" in box.say("/skill-matcher:sm mute changelog").answer
    assert box.say("/skill-matcher:skill sql-tuning").notice == "Calling skill: sql-tuning"
