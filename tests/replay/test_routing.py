"""What a replay says of each message and each invocation."""

import shlex
import subprocess

from tests.records import COMPACTION, called, failed, replied, said
from tests.replay.past import UNLIKE, conversation, messages, note, replay, stored, typed
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, SM, write


def test_it_names_what_the_hook_names_and_knows_the_hooks_notes(box):
    box.two_skills().init()
    turns = [
        ("thanks, that works", [replied("Shall I write the release notes and changelog?")]),
        ("yes", [called("Skill", skill="changelog")]),
        (ASK_CHANGELOG, [called("Read", file_path="db/slow_query.sql"), replied("Done.")]),
        ("rename the helper and update the callers", [replied("Done."), COMPACTION]),
        (ASK_CHANGELOG, [replied("Done.")]),
        (ASK_SQL, [called("Skill", skill="sql-tuning")]),
    ]
    live = []
    for prompt, records in turns:
        reply = box.say(prompt, "one")
        live.append(reply.skills)
        box.record("one", said(prompt), note(reply.note), *records)

    facts = replay(box, box.transcript("one"))

    assert live == [[], ["changelog"], [], [], ["changelog"], ["sql-tuning"]]
    assert [message["named"] for message in messages(facts)] == live
    assert {verdict: n for verdict, n in facts["verdicts"].items() if n} == {"followed_a_note": 2}


def test_only_an_unprompted_answer_to_a_request_is_evidence_and_nothing_is_stored(box):
    box.two_skills().skill("deploy", "Deploy the service to production.", "disable-model-invocation: true\n")
    call = called("Skill", skill="changelog")
    cases = [
        ([said(ASK_CHANGELOG), call], ["caught"]),
        ([said(UNLIKE), call], ["missed"]),
        ([typed("changelog", ASK_CHANGELOG)], ["caught"]),
        ([typed("changelog", UNLIKE)], ["missed"]),
        ([said(UNLIKE), typed("changelog")], ["no_request"]),
        ([said("ok thanks"), call], ["no_request"]),
        ([said("use the changelog skill on the last tag"), call], ["called_by_name"]),
        ([said(UNLIKE), called("Edit", file_path="a.py"), call], ["later_step"]),
        ([said(ASK_SQL), called("Skill", skill="sql-tuning"), call], ["caught", "later_step"]),
        ([typed("deploy", "deploy the service to production now")], ["may_not_be_named"]),
        ([said(UNLIKE), call, failed(call)], []),
        ([said(UNLIKE), call | {"isSidechain": True}], []),
        ([said(UNLIKE), said(ASK_SQL) | {"turnOrigin": "scheduled"}, call], []),
        ([said(UNLIKE), called("Skill", skill="long-gone"), typed("clear")], []),
    ]
    for records, _ in cases:
        conversation(box, *records)
    box.match("build the index")
    before = stored(box)

    transcripts = replay(box)["transcripts"]

    verdicts = [[v for message in one["messages"] for v in message["invoked"].values()] for one in transcripts]
    assert verdicts == [expected for _, expected in cases]
    assert stored(box) == before


def test_the_printed_command_fixes_a_miss_whatever_the_message_holds(box):
    box.two_skills()
    awkward = f"-{UNLIKE} $(touch made) \x1b[31m; it's urgent"
    conversation(box, said(awkward), called("Skill", skill="changelog"))

    shown = box.sm("replay").stdout
    [fix] = [line.strip() for line in shown.splitlines() if "sm teach" in line]
    subprocess.run(shlex.quote(SM) + fix.removeprefix("sm"), shell=True, env=box.env, cwd=box.project, check=True)

    assert "caught 0 and missed 1" in shown
    assert "\x1b" not in shown
    assert not (box.project / "made").exists()
    assert "caught 1 and missed 0" in box.sm("replay").stdout


def test_a_skill_often_named_and_never_invoked_is_noisy_until_it_is_muted(box):
    box.two_skills()
    for _ in range(3):
        conversation(box, said(ASK_SQL), said(ASK_CHANGELOG), called("Skill", skill="changelog"))

    fixes = [line.strip() for line in box.sm("replay").stdout.splitlines() if "sm mute" in line]
    box.sm(*shlex.split(fixes[0])[1:])

    assert fixes == ["sm mute sql-tuning"]
    assert [found["skill"] for found in replay(box)["skills"]] == ["changelog"]


def test_rules_hold_and_a_noisy_one_is_named(box):
    box.two_skills()
    write(box.data / "rules.yaml", "- always: sql-tuning\n  words: thanks\n- never: changelog\n  words: zeppelin\n")
    for _ in range(3):
        conversation(box, said("thanks!"), said(UNLIKE), called("Skill", skill="changelog"))

    facts = replay(box)

    [noisy] = facts["skills"]
    assert (noisy["skill"], noisy["is_noisy"]) == ("sql-tuning", True)
    assert "rules.yaml, line 1" in noisy["unused_rule"]
    assert facts["verdicts"]["may_not_be_named"] == 3


def test_workers_give_every_conversation_in_order(box):
    box.two_skills()
    paths = [str(conversation(box, said(ASK_SQL), called("Skill", skill="sql-tuning"))) for _ in range(55)]

    facts = replay(box)

    assert [transcript["path"] for transcript in facts["transcripts"]] == paths
    assert facts["verdicts"]["caught"] == 55
