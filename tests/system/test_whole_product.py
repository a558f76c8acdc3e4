"""One pass through each part of the product, in the places and with the text that trip Windows up."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import router
from router.registry.fetch.contents import contents_of
from router.registry.fetch.tree import Denied, Member
from router.system.hook_entry import process_for
from tests.portability import IS_WINDOWS
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, Sandbox, write
from tests.setup.steps import say, shared_skill

PHOTOS = "Resize and crop photos — 写真, café."


@pytest.fixture
def box(tmp_path):
    (tmp_path / "Zoë 山田 (home)").mkdir()
    sandbox = Sandbox(tmp_path / "Zoë 山田 (home)").two_skills()
    yield sandbox
    sandbox.settle()


def test_setting_up_routing_rebuilding_and_removing(box):
    box.init()
    assert box.say(ASK_CHANGELOG, "a").skill == "changelog"
    assert "paused" in box.say("/sm pause", "a").answer.lower()
    assert box.say(ASK_SQL, "a").raw == {}

    for number in range(25):  # More than a message reads on the spot, so only the builder can add them.
        box.skill(f"chore-{number}", f"Handle chore{number} with gadget{number}.")
    box.say(ASK_SQL)
    box.settle()
    assert box.say("handle chore7 with gadget7").skill == "chore-7"

    findings = json.loads(box.sm("doctor", "--json").stdout)["findings"]
    assert [finding for finding in findings if finding["kind"] == "hook"] == []
    assert box.log() == ""
    box.init("--uninstall", "--purge")
    assert [path.name for path in box.config.iterdir()] == ["skills"]
    assert not box.data.exists()


def test_text_passes_through_pipes_and_arguments_unchanged(box):
    box.skill("photos", PHOTOS)
    write(box.project / "file.txt", "")

    assert PHOTOS in box.sm("read", "photos").stdout
    assert box.batch("写真 café")[0]["ranking"][0]["skill"] == "photos"
    assert "No skill is named 山*" in box.sm("read", "山*", status=1).stderr
    assert "No skill is named *.txt" in box.sm("read", "*.txt", status=1).stderr


def test_the_other_hosts_lines_run(box):
    shared_skill(box)
    box.init("--host", "codex").init("--host", "gemini")

    assert [say(box, host, ASK_CHANGELOG).skill for host in ("codex", "gemini")] == ["changelog"] * 2


def test_a_missing_script_neither_blocks_nor_nags(box):
    command = process_for(box.init().hook_command().replace("launch.py", "gone.py"))

    done = subprocess.run(command, input=b"{}", env=box.env, capture_output=True)

    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_installing_updating_and_removing(box):
    source = box.skill("knots", "Tie sailing knots and splice ropes.", root=box.home / "source").parent
    write(source / "notes/more.md", "One.\r\nTwo.\n")
    installed = box.config / "skills/knots"

    box.sm("install", Path(source), "--force")  # With the system's own separators.
    assert (installed / "notes/more.md").read_bytes() == b"One.\r\nTwo.\n"
    write(source / "notes/more.md", "Three.\n")
    box.sm("update", "knots", "--force")
    assert (installed / "notes/more.md").read_bytes() == b"Three.\n"
    box.sm("remove", "knots")
    assert not installed.exists()


@pytest.mark.parametrize("path", ["aux.py", "docs./a.md", "SKILL.md:hidden", "SKILL.md."])
def test_a_name_that_windows_would_write_elsewhere_is_refused_there(path):
    tree = {name: Member("file", 0, bytes) for name in ("SKILL.md", path)}

    if IS_WINDOWS:
        with pytest.raises(Denied, match="keeps for itself"):
            contents_of(tree, "")
    else:
        assert contents_of(tree, "").count == 2


def test_the_api_leaves_no_temporary_file(box, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    script = f"from router.api import *; print(Router(Catalogue(['~/.claude/skills'])).match({ASK_SQL!r}).skill)"
    env = box.env | {"TMPDIR": str(scratch)}

    printed = subprocess.check_output([sys.executable, "-c", script], input=b"", env=env, cwd=box.project)

    assert printed.strip() == b"sql-tuning"
    assert list(scratch.iterdir()) == []


def test_a_checkout_with_crlf_scores_alike(box, tmp_path):
    copy = shutil.copytree(Path(router.__file__).parent, tmp_path / "copy/router")
    for path in copy.rglob("*"):
        if path.suffix in (".txt", ".tsv", ".ini", ".json"):
            path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    messages = [ASK_SQL, "write the relaese notes", "acelera la consulta lenta", "the chancel of an aardvark"]
    expected = box.batch(*messages)

    box.command = [sys.executable, "-m", "router"]
    box.env["PYTHONPATH"] = str(copy.parent)

    assert box.batch(*messages) == expected
