"""`sm stats`."""

import json
import time

from tests.records import called, replied, said
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, write


def stats(box, *options):
    return json.loads(box.sm("stats", "--json", *options).stdout)


def invoke(box, session, name):
    box.run_hook(box.payload(session, "PostToolUse", tool_name="Skill", tool_input={"skill": name}))


def test_what_fired_and_what_came_of_it(box):
    box.two_skills().skill("kites", "Design and fly box kites.")
    box.init()
    assert (
        box.sm("stats").stdout == "0 messages in the last 30 days.\nNever used (3): changelog, kites, sql-tuning\n"
    )

    box.say(ASK_CHANGELOG, "followed")
    invoke(box, "followed", "changelog")
    box.record("followed", said(ASK_CHANGELOG), called("Skill", skill="changelog"))  # The same invocation again.
    box.say("polish the zeppelin lanterns", "followed")
    box.say(ASK_SQL, "corrected")
    for correction in ("/sm wrong", "/sm wrong changelog", "/sm wrong changelog"):
        box.say(correction, "corrected")
    invoke(box, "unprompted", "changelog")

    found = stats(box)
    assert found["skills"] == {
        "changelog": {"fired": 1, "invoked": 1, "declined": 0, "unprompted": 1, "wrong": 0, "missed": 1},
        "sql-tuning": {"fired": 1, "invoked": 0, "declined": 0, "unprompted": 0, "wrong": 1, "missed": 0},
    }
    assert (found["messages"], found["fired"], found["never_used"]) == (3, 2, ["kites", "sql-tuning"])
    assert 0 < found["latency_ms"]["median"] <= found["latency_ms"]["p95"]
    assert box.sm("stats").stdout.splitlines()[2:] == [
        "A skill fired 2 times; the model then invoked it in 50%, and declined it in 0%.",
        "              fired  invoked  declined  unprompted  wrong  missed",
        "  changelog       1        1         0           1      0       1",
        "  sql-tuning      1        0         0           0      1       0",
        "Never used (2): kites, sql-tuning",
    ]
    assert "zeppelin" not in (box.data / "usage.tsv").read_text()


def test_declines_are_counted_for_each_skill_and_shown_in_the_conversation(box):
    box.two_skills().init()
    for session in "ab":
        box.say(ASK_CHANGELOG, session)
        box.record(session, said(ASK_CHANGELOG), replied("Done."))
        box.say(ASK_SQL, session)

    found = stats(box)

    assert {name: counts["declined"] for name, counts in found["skills"].items()} == {
        "changelog": 2,
        "sql-tuning": 0,
    }
    assert found["declined"] == 2
    answer = box.say("/sm stats").answer
    assert answer == box.sm("stats").stdout.rstrip("\n")
    assert "declined it in 50%" in answer
    assert "sql-tuning" not in box.say("/sm stats changelog").answer


def test_the_period_the_latency_and_a_damaged_record(box):
    now = int(time.time())
    write(box.data / "usage.tsv.1", f"1\t{now - 40 * 86_400}\tuse\t500.0\told\n")
    lines = [f"1\t{now}\tuse\t{number}.0\tskill-{number % 22}\n" for number in range(1, 100)]
    write(box.data / "usage.tsv", "".join([*lines, f"2\t{now}\tuse\t9.0\tlater\n", "\0\0\n", f"1\t{now}\tus"]))

    recent = stats(box)

    assert (recent["messages"], recent["latency_ms"], len(recent["skills"])) == (99, {"median": 50, "p95": 95}, 22)
    assert stats(box, "--days", "41")["skills"]["old"]["fired"] == 1
    assert box.sm("stats").stdout.endswith("  and 2 more; sm stats --json has them all\n")
