"""Learning from use, and the corrections."""

import json
import os
import re
import time

import pytest

from tests.records import called, replied, said
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, write

ODD = "polish the zeppelin lanterns for the regatta"


@pytest.fixture
def box(box):
    return box.two_skills().init()


def invoke(box, session, name="changelog"):
    box.run_hook(box.payload(session, "PostToolUse", tool_name="Skill", tool_input={"skill": name}))


def learnt_terms(box):
    return sum(len(file.read_text().splitlines()) - 1 for file in box.data.glob("learnt/*"))


@pytest.mark.parametrize("how", ["model", "transcript", "typed after", "typed with it"])
def test_a_missed_request_counts_for_the_skill_that_was_invoked(box, how):
    assert box.say(f"/changelog {ODD}" if how == "typed with it" else ODD, "a").raw == {}
    if how == "model":
        invoke(box, "a")
    elif how == "transcript":
        box.record("a", said(ODD), called("Skill", skill="changelog"))
        box.say(ASK_SQL, "a")
    elif how == "typed after":
        box.say("/changelog", "a")

    assert box.say(ODD).skill == box.say("please polish the regatta lanterns").skill == "changelog"
    assert "learnt from use" in box.sm("match", ODD).stdout


def test_the_routers_own_suggestions_teach_it_nothing(box):
    for message in (ASK_CHANGELOG, f"/sm release notes {ODD}"):
        assert box.say(message, message).skill == "changelog"
        invoke(box, message)

    assert learnt_terms(box) == 0


@pytest.mark.parametrize("tool", ["Edit", "Bash"])
def test_a_skill_typed_after_the_work_is_done_teaches_nothing(box, tool):
    box.say(ODD, "a")
    box.record("a", said(ODD), called(tool, file_path="lanterns.txt"))

    box.say("/changelog", "a")

    assert learnt_terms(box) == 0


def test_learnt_terms_are_hashed_kept_per_project_and_age_out(box):
    box.say(f"/changelog {ODD}")
    other = box.home / "other"
    other.mkdir()

    assert box.say(ODD, CLAUDE_PROJECT_DIR=str(other)).skill is None
    stored = [path for path in box.data.rglob("*") if path.is_file() and "indexes" not in path.parts]
    assert [path for path in stored if b"zeppelin" in path.read_bytes()] == []

    [file] = box.data.glob("learnt/*")
    long_ago = int(time.time()) - 91 * 86_400
    file.write_text(re.sub(r"\t\d{10}\t", f"\t{long_ago}\t", file.read_text()))
    os.utime(file, (long_ago, long_ago))
    assert box.say(ODD).skill is None
    box.run_hook(box.payload(event="SessionStart", source="startup"))
    assert learnt_terms(box) == 0


def test_forget(box):
    box.say(f"/changelog {ODD}")

    box.sm("forget", "sql-tuning")
    assert box.say(ODD).skill == "changelog"
    assert "No skill is named" in box.sm("forget", "nonsense", status=1).stderr
    box.sm("forget")
    assert box.say(ODD).skill is None


@pytest.mark.parametrize(
    "config", ["learn: false\n", '\ufeff# mine\r\nlearn: "No"\r\n', "learn: [false\n", "lern: false"]
)
def test_learning_can_be_turned_off_and_a_doubtful_setting_counts_as_off(box, config):
    write(box.data / "config.yaml", config)

    box.say(f"/changelog {ODD}")

    assert learnt_terms(box) == 0
    assert "Learning is off" in box.say("/sm wrong").answer


def test_wrong_counts_against_the_pick_and_for_the_right_skill(box):
    assert "Nothing to correct" in box.say("/sm wrong", "a").answer
    box.say(ASK_CHANGELOG, "a")
    box.say("no that is wrong", "a")

    assert "against changelog" in box.say("/sm wrong", "a").answer
    assert box.say(ASK_CHANGELOG).skill is None

    assert "for sql-tuning" in box.say("/sm wrong sql-tuning", "a").answer
    assert box.say(ASK_CHANGELOG).skill == "sql-tuning"
    assert box.say("update the changelog for the new version").skill == "changelog"


def test_mute_and_unmute(box):
    assert "is muted" in box.say("/sm mute changelog").answer
    assert box.say(ASK_CHANGELOG, "a").raw == {}
    assert "changelog is muted" in box.say("/sm why changelog", "a").answer

    forced = box.say(f"/sm {ASK_CHANGELOG} with an index")
    assert (forced.skill, "changelog is muted" in forced.notice) == (None, True)

    box.say("/sm unmute changelog")
    assert box.say(ASK_CHANGELOG).skill == "changelog"


def test_pause_holds_for_one_conversation(box):
    assert "paused" in box.say("/sm pause", "a").answer

    assert [box.say(ASK_CHANGELOG, session).skill for session in "ab"] == [None, "changelog"]
    box.say("/sm on", "a")
    assert box.say(ASK_CHANGELOG, "a").skill == "changelog"


def decline(box, session):
    """The model answers the note without loading anything."""
    named = box.say(ASK_CHANGELOG, session).skill
    box.record(session, said(ASK_CHANGELOG), replied("Done."))
    box.say(ASK_SQL, session)
    return named


def test_a_declined_skill_is_named_again_and_then_fades_in_that_project(box):
    other = box.home / "other"
    other.mkdir()

    named = [decline(box, "a") for _ in range(4)]

    assert (named[:2], named[-1]) == (["changelog", "changelog"], None)
    assert "declining" in box.sm("match", ASK_CHANGELOG).stdout
    assert box.say(ASK_CHANGELOG, CLAUDE_PROJECT_DIR=str(other)).skill == "changelog"


def test_a_skill_that_is_declined_now_and_then_does_not_fade(box):
    score = box.match(ASK_CHANGELOG)["score"]

    for session in "abcd":
        assert decline(box, session) == box.say(ASK_CHANGELOG, session).skill == "changelog"
        invoke(box, session)

    assert box.match(ASK_CHANGELOG)["score"] == pytest.approx(score, abs=0.3)


def test_an_interrupted_note_was_not_declined(box):
    for _ in range(4):
        assert box.say(ASK_CHANGELOG, "a").skill == "changelog"
        box.record("a", said(ASK_CHANGELOG))

    assert learnt_terms(box) == 0


def test_the_users_correction_outweighs_the_models_declines(box):
    box.say(ASK_CHANGELOG, "first")
    box.say("/sm wrong changelog", "first")

    assert [decline(box, session) for session in "abcd"] == ["changelog"] * 4


def test_a_correction_holds_for_a_message_of_one_common_word(box):
    box.say("check this", "a")

    box.say("/sm wrong sql-tuning", "a")

    assert box.say("check this").skill == "sql-tuning"


def test_wrong_reaches_a_pick_that_was_first_answered_in_words(box):
    box.say(ASK_CHANGELOG, "a")
    box.say("hmm I was after the harbour timetable, as a poem", "a")

    assert "against changelog" in box.say("/sm wrong", "a").answer
    assert box.say(ASK_CHANGELOG).skill is None


def test_a_skill_that_describes_the_project_becomes_background(box):
    box.skill("regatta-app", "The regatta app: boats, crews, lanterns, moorings, race heats and the harbour map.")
    things = ("boats", "crews", "lanterns", "moorings", "race heats")
    probe = "sort the regatta boats and crews on the harbour map by name"
    before = box.match(probe)

    for thing in things:
        for turn in (
            "rename the regatta {} list",
            "why are the {} on the harbour map?",
            "move {} up in the regatta",
        ):
            box.say(turn.format(thing))

    assert (before["skill"], box.match(probe)["skill"]) == ("regatta-app", None)
    assert "usual in this project" in box.sm("match", probe).stdout
    box.sm("forget")
    assert box.match(probe) == before


def test_what_is_asked_for_every_day_is_still_named(box):
    asks = [f"speed up the slow {table} query" for table in "orders users items carts stock tax ads logs".split()]

    assert {box.say(f"{opening} {ask}").skill for ask in asks for opening in ("please", "now", "help me")} == {
        "sql-tuning"
    }


def test_one_use_does_not_tie_a_general_skill_to_another_job(box):
    box.skill("commit", "Create a git commit with a clear message.")
    symptom = "the harbour map crashes with an error whenever I zoom"
    box.say(symptom, "a")

    invoke(box, "a", "commit")

    assert learnt_terms(box) > 0
    assert box.say(symptom).skill is None


def learnt_and_counted(box):
    votes = [file.read_text() for file in box.data.glob("learnt/*")]
    counts = json.loads(box.sm("stats", "--json").stdout)
    return votes, counts["wrong"], counts["missed"]


def test_undo_puts_back_the_votes_and_the_counts_as_they_were(box):
    decline(box, "earlier")
    [file] = box.data.glob("learnt/*")
    file.write_text(re.sub(r"\t\d{10}\t", f"\t{int(time.time()) - 86_400}\t", file.read_text()))
    box.say(ASK_CHANGELOG, "a")
    at_first = learnt_and_counted(box)
    box.say("/sm wrong", "a")
    corrected = learnt_and_counted(box)
    box.say("/sm wrong sql-tuning", "a")
    assert learnt_and_counted(box)[1:] == (1, 1)

    assert "changelog and sql-tuning" in box.say("/sm undo", "a").answer
    assert learnt_and_counted(box) == corrected != at_first
    box.say("/sm undo", "a")
    assert learnt_and_counted(box) == at_first
    assert box.say("/sm undo", "a").answer.startswith("Nothing to undo")

    box.say("/sm wrong", "a")
    assert learnt_and_counted(box)[1:] == (1, 0)


def test_undo_brings_back_nothing_that_was_forgotten(box):
    box.say(ASK_CHANGELOG, "a")
    box.say("/sm wrong", "a")
    box.say("/sm wrong", "a")
    box.sm("forget")

    assert box.say("/sm undo", "a").answer.startswith("Undid")
    assert learnt_terms(box) == 0
