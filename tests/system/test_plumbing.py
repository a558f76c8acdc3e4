"""Locks, quoting, names and replacing files: the same promises on every system."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from router.storage.cache import discard
from router.storage.files import write_atomically
from router.storage.tables import map_file
from router.system import attendance
from router.system.files import delete_tree, is_reserved_on_windows
from router.system.locks import Locked
from router.system.paths import abspath, is_within, joinpath, realpath, scandir
from router.system.shell import command_line, windows_line, windows_words
from tests.portability import IS_WINDOWS, needs_posix
from tests.sandbox import write

HOLD = """
import sys
from router.system.locks import Locked
with Locked(sys.argv[1], 0):
    print("held", flush=True)
    sys.stdin.read()
"""
PRINT_ARGUMENTS = "import json, sys; print(json.dumps(sys.argv[1:]))"
ORDINARY = ["find", "box kites", "acme/tools@kites", "@scope", "a,b", "it's (mine) & more; <x> | y", "C:/My files"]


@pytest.mark.parametrize("kind", ["folder", "file"])
def test_a_lock_has_one_holder_and_ends_with_it(tmp_path, kind):
    path = str(tmp_path if kind == "folder" else write(tmp_path / "file", ""))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD, path], **pipes) as holder:
        assert holder.stdout.readline().strip() == b"held"
        with pytest.raises(TimeoutError), Locked(path, 0.05):
            pass
        holder.kill()

    with Locked(path, 30), pytest.raises(TimeoutError), Locked(path, 0):
        pass


def test_a_locked_file_keeps_its_bytes(tmp_path):
    with Locked(str(tmp_path / "file"), 0, os.O_RDWR | os.O_CREAT) as descriptor:
        os.write(descriptor, b"a\nb\x1a")

    assert (tmp_path / "file").read_bytes() == b"a\nb\x1a"


def test_paths_have_one_spelling(tmp_path):
    file = write(tmp_path / "a b/file", "")
    native = os.path.normpath(file)
    with scandir(str(file.parent)) as children:
        spellings = {child.path for child in children}
    spellings |= {abspath(native), abspath(native[0].lower() + native[1:]), joinpath(str(tmp_path), "a b", "file")}

    assert spellings == {file.as_posix()}
    assert "\\" not in realpath(native)
    assert is_within(native, str(tmp_path)) and not is_within(native, str(tmp_path / "a"))
    assert is_within(native.upper(), str(tmp_path)) == IS_WINDOWS


def test_a_mapped_file_can_be_written_again_and_pruned_later(tmp_path):
    path = str(write(tmp_path / "cache/index", "tables"))

    with map_file(path) as mapped:
        write_atomically(path, b"tables")
        discard(path)
        assert mapped[:] == b"tables"
    discard(path)

    assert os.listdir(tmp_path / "cache") == []


def test_a_read_only_tree_is_deleted(tmp_path):
    write(tmp_path / "clone/objects/pack", "").chmod(0o444)
    (tmp_path / "clone/objects").chmod(0o555)

    delete_tree(str(tmp_path / "clone"))

    assert not (tmp_path / "clone").exists()


def test_the_names_that_windows_reserves():
    reserved = ["nul", "CON.md", "aux .tar.gz", "com1", "a.", "a ", "a:stream", "a?", "a\\b", "GIT~1", "SKILL~1.MD"]
    ordinary = ["console.md", "null", "com10", ".env", "SKILL.md", "notes.md~", "my file", "épée"]

    assert list(filter(is_reserved_on_windows, reserved + ordinary)) == reserved


def test_this_systems_shell_reads_a_line_back():
    line = command_line([sys.executable, "-c", PRINT_ARGUMENTS, *ORDINARY])

    assert json.loads(subprocess.check_output(line, shell=True, stdin=subprocess.DEVNULL)) == ORDINARY


def test_a_line_for_windows_opens_with_no_quote_and_can_be_read_back():
    line = windows_line([r"C:\Program Files\python.exe", r"D:\skills", "two words", "it's $5", ""])

    assert line == """C:/"Program Files/python.exe" D:/skills "two words" 'it''s $5' \"\""""
    assert windows_words(line) == ["C:/Program Files/python.exe", "D:/skills", "two words", "it's $5", ""]


@needs_posix("bash, which stands in for Git Bash")
def test_bash_runs_nothing_out_of_a_line_for_windows(tmp_path):
    hostile = ["$(touch ran)", "`touch ran`", "'; touch ran; '$", '"; touch ran; "', "a\\", "\ntouch ran"]
    line = windows_line([sys.executable, "-c", PRINT_ARGUMENTS, *ORDINARY, *hostile])

    received = json.loads(subprocess.check_output(["bash", "-c", line], cwd=tmp_path))

    assert received[: len(ORDINARY)] == ORDINARY
    assert len(received) == len(ORDINARY) + len(hostile)
    assert not (tmp_path / "ran").exists()


@needs_posix("ps and terminals")
@pytest.mark.parametrize(("option", "has_terminal"), [("-i", True), ("-p", True), ("-i", False)])
def test_ps_tells_whether_a_client_is_attended(tmp_path, option, has_terminal):
    client = tmp_path / "gemini"
    client.symlink_to(shutil.which("bash"))
    ours, theirs = os.openpty()
    take_terminal = f"exec 3<>{os.ttyname(theirs)}; " if has_terminal else ""
    command = [client, "-c", take_terminal + "bash -c 'echo $$; read'; true", option]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        shell = int(process.stdout.readline())
        is_attended = attendance.is_client_attended(attendance.Ps(), shell)
    os.close(ours)
    os.close(theirs)

    assert is_attended == (has_terminal and option == "-i")
