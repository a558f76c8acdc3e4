"""Which conversations a replay takes, and how it reads them."""

import os
import subprocess
import time

from router.hosts import agent_named
from router.replay import reading
from router.replay.transcript_files import suggestion
from tests.records import called, said
from tests.replay.past import UNLIKE, conversation, lines, messages, replay
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, CHANGELOG, SQL_TUNING, write


def git(box, *arguments):
    identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=box.project, env=box.env, check=True, capture_output=True)


def test_a_project_is_its_worktrees_and_subfolders_and_each_has_its_own_skills(box):
    git(box, "init")
    git(box, "commit", "--allow-empty", "-m", "Start")
    git(box, "worktree", "add", "../tree")
    (box.project / "sub").mkdir()
    other = box.home / "project two"
    box.skill("sql-tuning", SQL_TUNING, root=box.project / ".claude/skills")
    box.skill("changelog", CHANGELOG, root=other / ".claude/skills")
    own = [box.project, box.project / "sub", box.project / "deleted", box.home / "tree"]
    for folder in [*own, other, box.home / "gone"]:
        conversation(box, said(f"{ASK_SQL}. {ASK_CHANGELOG}"), cwd=folder)
    conversation(box, said(UNLIKE), called("Skill", skill="changelog"), cwd=other)
    conversation(box, said(ASK_SQL) | {"isSidechain": True})

    here = replay(box)
    everywhere = replay(box, "--all")

    assert [message["named"] for message in messages(here)] == [["sql-tuning"]] * 4
    assert [(found["skill"], found["named"]) for found in everywhere["skills"]] == [
        ("sql-tuning", 4),
        ("changelog", 1),
    ]
    assert everywhere["skills"][1]["missed"][0]["fix"].startswith(f"(cd '{other}' && sm teach changelog ")


def test_limits_copies_and_named_files(box):
    box.two_skills()
    box.config = box.home / "elsewhere"
    box.env["CLAUDE_CONFIG_DIR"] = str(box.config)
    assert "Found no message of yours" in box.sm("replay").stdout
    old = conversation(box, said("an old request"), days_ago=40)
    os.utime(old, (time.time() - 40 * 86_400,) * 2)
    resumed = conversation(box, said("a new request"))
    resumed.write_text(old.read_text() + resumed.read_text())
    other = write(box.home / "notes.txt", "no transcript")

    def found(*options):
        return [message["message"] for message in messages(replay(box, *options))]

    assert found() == ["an old request", "a new request"]
    assert found("--days", "30") == ["a new request"]
    assert [one["path"] for one in replay(box, "--last", "1")["transcripts"]] == [str(resumed)]
    assert found(old) == ["an old request"]
    assert "is not a transcript" in box.sm("replay", other).stderr


def test_codex_and_gemini(box):
    skill = box.skill("changelog", CHANGELOG, root=box.home / ".agents/skills")

    def item(kind, **fields):
        return {"type": "event_msg", "payload": {"type": "item_completed", "item": {"type": kind, **fields}}}

    turn = [
        item("UserMessage", content=[{"text": UNLIKE}]),
        item("CommandExecution", parsed_cmd=[{"type": "read", "path": str(skill)}]),
    ]
    for name, source in {"own": "cli", "helper": {"subagent": "review"}}.items():
        opening = {"type": "session_meta", "payload": {"cwd": str(box.project), "source": source}}
        write(box.home / f".codex/sessions/2027/01/01/rollout-{name}.jsonl", lines([opening, *turn]))
    asked = {"type": "user", "timestamp": "2027-01-01T10:00:00.000Z", "content": [{"text": ASK_CHANGELOG}]}
    call = {"id": "1", "name": "activate_skill", "status": "success", "args": {"name": "changelog"}}
    for kind in ("main", "subagent"):
        records = [{"projectHash": "0", "kind": kind}, asked, {"type": "gemini", "toolCalls": [call]}]
        write(box.home / f".gemini/tmp/project/chats/session-{kind}.jsonl", lines(records))
    write(box.home / ".gemini/tmp/project/.project_root", str(box.project))

    facts = replay(box)

    invoked = [(one["host"], [m["invoked"] for m in one["messages"]]) for one in facts["transcripts"]]
    assert invoked == [("codex", [{"changelog": "missed"}]), ("gemini", [{"changelog": "caught"}])]
    assert facts["skills"][0]["missed"][0]["fix"].startswith("sm teach --host codex changelog ")
    assert replay(box, "--host", "gemini")["conversations"] == 1


def test_damage_costs_only_its_own_line_and_teaches_nothing_false(tmp_path):
    good = lines([said("first")]).encode()
    huge = lines([said("x" * reading.LONGEST_LINE)]).encode()
    call = lines([called("Skill", skill="changelog")]).encode()
    nested = b'{"user":' * 5_000 + b"}\n"
    content = b"\xef\xbb\xbf" + good.replace(b"\n", b"\r\n") + huge + call + b"\xff\0\n[]\n" + nested + good.strip()

    exchanges = reading.read_exchanges(str(write(tmp_path / "damaged.jsonl", content)), "claude")

    assert [(one.typed, one.work_came_first) for one in exchanges] == [("first", True), ("first", False)]


def test_it_is_suggested_only_where_there_is_a_past(box):
    assert suggestion(agent_named("claude")) == ""
    conversation(box, said(ASK_SQL))
    assert suggestion(agent_named("claude")).startswith("sm replay")
