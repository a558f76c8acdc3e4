"""Learning from use, and the corrections."""

import os
import re
import time

import pytest

from tests.records import called, said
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
