"""The hook across the messages of a conversation."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.portability import needs_posix
from tests.records import COMPACTION, called, failed, listing, said
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, CHANGELOG, SQL_TUNING, write

CHARTS = "Draw charts, graphs and dashboards from data."
ASK_CHARTS = "Draw a dashboard with charts and graphs from this data"


@pytest.fixture
def box(box):
    return box.two_skills().init()


def test_a_skill_is_named_once_until_a_compaction(box):
    assert [box.say(ASK_CHANGELOG, "a").skill for _ in range(3)] == ["changelog", None, None]
    assert box.say(ASK_CHANGELOG, "b").skill == "changelog"

    box.record("a", COMPACTION)
    box.run_hook(box.payload("b", "SessionStart", source="compact"))

    assert [box.say(ASK_CHANGELOG, session).skill for session in "aba"] == ["changelog", "changelog", None]


def test_a_compaction_that_is_written_late_does_not_cancel_a_later_note(box):
    compaction = COMPACTION | {"timestamp": said("")["timestamp"]}
    assert box.say(ASK_CHANGELOG, "a").skill == "changelog"

    box.record("a", compaction)

    assert box.say(ASK_CHANGELOG, "a").skill is None


def test_a_skill_that_was_invoked_is_not_named(box):
    refused = called("Skill", skill="changelog")
    box.record("model", called("Skill", skill="changelog"))
    box.record(
        "typed", said("<command-message>changelog</command-message>\n<command-name>/changelog</command-name>")
    )
    box.record("refused", refused, failed(refused))
    box.record("compacted", called("Skill", skill="changelog"), COMPACTION)

    named = [box.say(ASK_CHANGELOG, session).skill for session in ("model", "typed", "refused", "compacted")]

    assert named == [None, None, "changelog", "changelog"]


@pytest.mark.parametrize("prompt", [ASK_CHANGELOG, f"/sm {ASK_CHANGELOG}", "/sm why"])
def test_two_registrations_answer_once(box, prompt):
    event = box.payload(prompt=prompt)

    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(box.run_hook, [event, event]))

    assert sorted(bool(reply.raw) for reply in replies) == [False, True]


def test_host_traffic_changes_no_state(box):
    for tag in ("task-notification", 'teammate-message from="a"', "cross-session-message", 'channel source="a"'):
        assert box.say(f"<{tag}>{ASK_CHANGELOG}</{tag.split()[0]}>", "a").raw == {}
    assert box.run_hook(box.payload(prompt=ASK_CHANGELOG, source="loop_wakeup")).raw == {}
    assert not (box.data / "cache/conversations").exists()


def test_a_skill_that_runs_in_a_subagent_is_never_loaded(box):
    box.skill("changelog", CHANGELOG, "context: fork\n")
    box.record("a", said(ASK_CHANGELOG), called("Skill", skill="changelog"))

    assert box.say(ASK_CHANGELOG, "a").skill == "changelog"


def test_half_an_emoji_changes_nothing(box):
    box.skill("charts", CHARTS, root=box.project / ".claude/skills")
    trust = {str(box.project): {"hasTrustDialogAccepted": True, "history": ["cut \ud83d"]}}
    write(box.home / ".claude.json", {"projects": trust})

    assert box.say(f"{ASK_CHANGELOG} \ud83d").skill == "changelog"
    assert CHARTS in box.sm("list").stdout


def test_the_listing_says_what_is_loaded(box):
    box.record("a", said("hi"), listing({"sql-tuning": SQL_TUNING}))
    assert box.say(ASK_CHANGELOG, "a").raw == {}

    box.record("a", listing({"changelog": CHANGELOG}, initial=False))
    assert box.say(ASK_CHANGELOG, "a").skill == "changelog"

    box.skill("newer", CHARTS)
    assert box.say(ASK_CHARTS, "a").skill == "newer"


def test_bundled_skills_are_learnt_from_the_listing(box):
    assert box.say(ASK_CHARTS, "a").raw == {}
    box.record("a", listing({"changelog": CHANGELOG, "dataviz": CHARTS}))

    assert box.say(ASK_CHARTS, "a").skill == box.say(ASK_CHARTS, "new").skill == "dataviz"

    write(box.project / ".claude/settings.json", {"disableBundledSkills": True})
    assert box.say(ASK_CHARTS).raw == {}


@pytest.mark.parametrize("messages_before_removal", [0, 1])
def test_a_listed_skill_that_is_deleted_is_never_named(box, messages_before_removal):
    box.say(ASK_SQL, "a")
    box.record("a", listing({"changelog": CHANGELOG, "sql-tuning": SQL_TUNING}))
    for _ in range(messages_before_removal):
        box.say(ASK_SQL, "a")

    shutil.rmtree(box.config / "skills/changelog")

    assert box.say(ASK_CHANGELOG, "a").raw == {}


def test_recent_files_and_topic_come_from_the_transcript(box):
    box.record("a", said("the SQL query plans look odd"), called("Read", file_path="/app/slow_queries.sql"))
    box.say("speed up the report", "a")
    box.record("a", said("speed up the report"))

    why = box.say("/sm why", "a").answer

    assert "recent files: " in why
    assert "recent topic: " in why
    assert "domain 0.0" not in why.split("\n")[1]


@pytest.mark.parametrize("invoked_by", ["model", "user", "transcript"])
def test_the_most_recently_used_wins_a_close_call(box, invoked_by):
    box.skill("alpha", CHARTS)
    box.skill("omega", CHARTS)
    assert [box.say(ASK_CHARTS).skill for _ in range(2)] == ["alpha", "alpha"]

    if invoked_by == "model":
        box.run_hook(box.payload(event="PostToolUse", tool_name="Skill", tool_input={"skill": "omega"}))
    elif invoked_by == "user":
        box.say("/omega now")
    else:
        box.record("a", called("Skill", skill="omega"))
        box.say(ASK_SQL, "a")

    # The router's own suggestions are not uses.
    assert [box.say(ASK_CHARTS).skill for _ in range(2)] == ["omega", "omega"]


def test_a_use_that_the_transcript_shows_after_its_event_is_written_once(box):
    call = called("Skill", skill="changelog")
    box.run_hook(box.payload("a", "PostToolUse", tool_name="Skill", tool_input={"skill": "changelog"}))
    history = box.data / "history.json"
    written = history.stat().st_mtime_ns

    box.record("a", call)

    assert box.say(ASK_SQL, "a").skill == "sql-tuning"
    assert "changelog" in history.read_text()
    assert history.stat().st_mtime_ns == written


@pytest.mark.parametrize("missing", ["launch.py", "bin/python"])
@needs_posix("the shell that guards the hook")
def test_a_deleted_package_lets_the_prompt_through_and_is_logged(box, missing):
    command = box.hook_command().replace(missing, f"gone/{missing}") + " --unknown-flag"

    done = subprocess.run(command, shell=True, env=box.env, input=b"{}", capture_output=True)

    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert "the hook could not start" in box.log()


def test_a_warm_message_loads_no_heavy_module(box):
    command = box.hook_command().replace(" -I ", " -X importtime -I ").replace("2>/dev/null", "")
    event = write(box.home / "event", box.payload(prompt=ASK_CHANGELOG)).read_text()

    done = subprocess.run(command, shell=True, env=box.env, input=event, capture_output=True, text=True)

    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Using skill: changelog" in done.stdout
    assert "router.scoring.decision" in loaded
    assert not loaded & set("numpy sklearn scipy yaml rapidfuzz click re json typing collections".split())
    # However small, each module adds half a percent of Python's start to every message.
    assert len([name for name in loaded if name.startswith("router")]) <= 68


def test_without_a_listing_a_skill_with_paths_waits_for_a_matching_file(box):
    box.skill("changelog", CHANGELOG, 'paths: "**/*.md"\n')
    box.record("code", called("Read", file_path=f"{box.project}/src/app.py"))
    box.record("prose", called("Read", file_path=f"{box.project}/docs/news.md"))

    assert [box.say(ASK_CHANGELOG, session).skill for session in ("code", "prose")] == [None, "changelog"]
