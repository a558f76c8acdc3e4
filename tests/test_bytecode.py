"""The hook's one file of bytecode never stands in for source that has changed."""

import shutil
from pathlib import Path

import router
from tests.sandbox import ASK_CHANGELOG, SM


def test_an_edited_module_and_a_damaged_file_are_passed_over(box, tmp_path):
    package = shutil.copytree(Path(router.__file__).parent, tmp_path / "copy/router")
    box.command, box.env["PYTHONPATH"] = [Path(SM).with_name("python"), "-m", "router"], str(package.parent)
    box.two_skills().init()
    [bytecode] = package.glob("__pycache__/hook-modules.*")
    bytecode.write_bytes(bytecode.read_bytes().replace(b"This message may match", b"This request may match"))
    assert "This request may match" in box.say(ASK_CHANGELOG).note

    notes = package / "conversation/notes.py"
    notes.write_text(notes.read_text().replace("This message may match", "This prompt may match"))
    assert "This prompt may match" in box.say(ASK_CHANGELOG).note

    bytecode.write_bytes(bytecode.read_bytes()[:1000])
    assert box.say(ASK_CHANGELOG).skill == "changelog"
