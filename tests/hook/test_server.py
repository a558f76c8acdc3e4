"""`sm serve`: the same answers as the command hook, from a process that nothing ends."""

import os
import random
import shutil
import sys
import threading
from pathlib import Path

import pytest

from benchmarks.libraries import write_library
from router.hook import watchdog
from router.index.view import MOST_CHECKED_FILES
from tests.clients.steps import hinted_message
from tests.portability import needs_posix
from tests.records import said
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, write
from tests.server import Server

ASK_PHOTOS = "resize and crop these photos"


@pytest.fixture
def server(box):
    with Server(box.two_skills().init()) as running:
        yield running


def test_the_model_sees_no_tool(server):
    assert server.greeting["protocolVersion"] == "2025-06-18"
    assert server.ask("tools/list")["result"] == {"tools": []}


def test_it_answers_as_the_command_hook_does(box, server):
    for prompt in (ASK_CHANGELOG, f"{ASK_SQL} \ud83d", "thanks", "/sm why", "/sm the indexes", "/sm mute nothing"):
        assert server.say(prompt, "served").raw == box.say(prompt, "hooked").raw
        for session in ("served", "hooked"):
            box.record(session, said(prompt))
    assert box.log() == ""


def test_a_prompt_that_both_get_is_answered_once(box, server):
    event = box.payload(prompt=ASK_CHANGELOG)

    assert (server.hook(event).skill, box.run_hook(event).skill) == ("changelog", None)


@pytest.mark.parametrize("field", [{"skill": "changelog"}, {"tool_input": '{"skill": "changelog"}'}])
def test_an_invocation_arrives_as_text(box, server, field):
    server.hook(box.payload("one", "PostToolUse", tool_name="Skill", agent_id="", **field))

    assert server.say(ASK_CHANGELOG, "one").skill is None


def test_it_notices_changed_skills_settings_and_data(box, server):
    assert server.say(ASK_PHOTOS).skill is None
    box.skill("photos", "Resize and crop photos.")
    assert server.say(ASK_PHOTOS).skill == "photos"
    box.settle()
    shutil.rmtree(box.config / "skills/photos")
    assert server.say(ASK_PHOTOS).skill is None

    box.say("/sm mute changelog")
    assert server.say(ASK_CHANGELOG).skill is None
    box.sm("off")
    assert server.say(ASK_SQL).skill is None
    box.sm("on")
    assert server.say(ASK_SQL).skill == "sql-tuning"


def test_in_a_large_library_it_notices_an_edit_and_leaves_no_ended_builders_behind(box):
    write_library(box.config / "skills", MOST_CHECKED_FILES + 1, [], random.Random(0))
    box.skill("photos", "Bake sourdough bread.")
    with Server(box.init()) as server:
        write(box.config / "skills/photos/SKILL.md", "---\ndescription: Resize and crop photos.\n---\n")
        for _ in range(3):
            for view in box.data.glob("cache/views/*"):
                os.utime(view, (0, 0))  # As if the last check were long ago.
            server.say(ASK_SQL)
            server.say("thanks")  # By its reply, the work after the first is done.
            box.settle()

        assert server.say(ASK_PHOTOS).skill == "photos"
        if sys.platform == "linux":
            lists = Path(f"/proc/{server.process.pid}/task").glob("*/children")
            assert len(" ".join(path.read_text() for path in lists).split()) == 1


def test_an_unattended_run_is_known_by_its_entry_point(box):
    with Server(box.two_skills().init(), CLAUDE_CODE_ENTRYPOINT="sdk-cli") as server:
        hinted = hinted_message(box)
        assert (server.say(hinted).skill, box.say(hinted).skill) == (None, "changelog")


def test_no_input_ends_it(server):
    for line in (b"{", b"\xff\xfe", b"[]", b"7", b"[" * 100_000, b'{"id": {}, "method": 1}', b"x" * 33_000_000):
        server.send(line)
        assert "error" in server.receive()
    assert server.ask("resources/list")["error"]["code"] == -32601
    assert "error" in server.ask("tools/call", name="other")
    for arguments in (None, {}, {"prompt": 7, "session_id": [], "cwd": "\0", "tool_input": "{"}):
        assert server.hook(arguments).raw == {}

    assert server.say(ASK_CHANGELOG).skill == "changelog"


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let a mapped file be cut short")
def test_a_cache_that_is_cut_short_while_it_is_mapped_does_not_end_it(box, server):
    assert server.say(ASK_CHANGELOG).skill == "changelog"
    for path in box.data.glob("cache/indexes/*"):
        write(path, b"")

    assert server.say(ASK_SQL).skill == "sql-tuning"


@needs_posix("a named pipe")
def test_a_read_that_never_returns_does_not_end_it(box, server):
    pipe = box.data / "cache/bundled"
    os.mkfifo(pipe)
    assert server.say(ASK_CHANGELOG).raw == {}

    pipe.unlink()

    assert server.say(ASK_CHANGELOG).skill == "changelog"
    assert "OutOfTime" in box.log()


def replies_to(prompts, tool):
    sent = []
    watchdog.answer_calls((watchdog.Call({"prompt": prompt}, sent.append) for prompt in prompts), tool)
    return sent


def test_a_message_that_takes_too_long_is_let_through_and_the_next_is_routed(monkeypatch):
    release, has_sent_late = threading.Event(), threading.Event()

    def tool(arguments, send):
        if arguments["prompt"] == "stuck":
            release.wait()
            send("late")
            has_sent_late.set()
        else:
            release.set()
            has_sent_late.wait()
            send(arguments["prompt"])

    monkeypatch.setattr(watchdog, "ANSWER_SECONDS", 1)

    assert replies_to(["stuck", "second", "third"], tool) == ["", "second", "third"]


def test_work_that_is_stuck_after_its_reply_does_not_hold_up_the_next_message(monkeypatch):
    release = threading.Event()

    def tool(arguments, send):
        send(arguments["prompt"])
        if arguments["prompt"] == "first":
            release.wait()

    monkeypatch.setattr(watchdog, "ANSWER_SECONDS", 1)

    assert replies_to(["first", "second"], tool) == ["first", "second"]
    release.set()


def test_on_a_dead_disk_messages_pass_and_threads_do_not_pile_up(monkeypatch):
    release, tried = threading.Event(), []

    def tool(arguments, send):
        tried.append(arguments)
        release.wait()

    monkeypatch.setattr(watchdog, "ANSWER_SECONDS", 0.05)

    assert replies_to(range(40), tool) == [""] * 40
    assert 0 < len(tried) <= watchdog.MOST_STUCK_WORKERS
    release.set()
