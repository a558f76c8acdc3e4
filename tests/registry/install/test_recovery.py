"""Installs, updates and removals that are killed."""

import itertools
import os
import shutil
import signal
import sys

import pytest

from router.errors import UserError
from router.registry.install.lock import read_lock
from router.registry.install.placing import place, take_out
from router.registry.install.recovery import recover_interrupted
from router.registry.install.review import review
from router.registry.package import parse_package
from router.registry.policy import read_policy
from tests.registry.world import files_in, fill, package
from tests.sandbox import write

VALUES = "references/values.md"
EDITS = {VALUES: "Mine.\n", "notes.md": "Added.\n"}
SECOND = package() | {"scripts/lint.sh": "helm lint\n", "more.md": "More.\n"}
DISK_EVENTS = {"open", "os.rename", "os.remove", "os.mkdir", "os.rmdir"}


@pytest.fixture
def folder(box, monkeypatch):
    """Where the skill goes, with this process in the sandbox's home."""
    monkeypatch.setenv("HOME", str(box.home))
    for name in ("SM_HOME", "CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(box.project)
    return box.config / "skills/helm-chart"


def version(box, files):
    source = fill(box.home / "source", files)
    found = review(parse_package(str(source)), read_policy(), [], "claude")
    return found.bundle, found.record("claude", "", "")


def start_again(box):
    for folder in (box.config, box.data):
        shutil.rmtree(folder, ignore_errors=True)


def is_killed(is_the_moment, action, *arguments):
    """Runs the action in a child, which gets SIGKILL just before the first step on the disk that is the moment."""
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")

    def watch(event, details):
        if event in DISK_EVENTS and is_the_moment(event, details):
            os.kill(os.getpid(), signal.SIGKILL)

    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status != 0
    try:
        sys.addaudithook(watch)
        action(*arguments)
        os._exit(0)
    finally:
        os._exit(1)


def at_step(number):
    steps = itertools.count()
    return lambda _event, _details: next(steps) == number


def between_the_renames(folder):
    return lambda event, details: event == "os.rename" and details[1] == str(folder)


def test_an_update_killed_at_any_step_ends_as_one_version_or_the_other_with_every_edit(box, folder):
    first_bundle, first = version(box, package())
    second_bundle, second = version(box, SECOND)
    expected = {first.hash: package() | EDITS, second.hash: SECOND | EDITS}
    recovered_as = set()
    for step in itertools.count():
        start_again(box)
        place(first_bundle, first)
        fill(folder, EDITS)
        if not is_killed(at_step(step), place, second_bundle, second, first):
            break
        was_missing = not folder.exists()

        assert recover_interrupted() == ([str(folder)] if was_missing else [])
        [entry] = read_lock()
        assert files_in(folder) == expected[entry.hash]
        assert os.listdir(folder.parent) == ["helm-chart"]
        if was_missing:
            recovered_as.add(entry.hash)
    assert recovered_as == expected.keys()


@pytest.mark.parametrize("saved", [{VALUES: "Saved just now.\n"}, {"notes.md": "Added.\n"}])
def test_a_file_saved_while_an_update_runs_is_kept(box, folder, monkeypatch, saved):
    first_bundle, first = version(box, package())
    second_bundle, second = version(box, SECOND)
    place(first_bundle, first)
    rename = os.rename

    def save_and_rename(source, target):
        if source == folder.as_posix():
            for path, text in saved.items():
                write(folder / path, text)
        rename(source, target)

    with monkeypatch.context() as patched, pytest.raises(UserError, match="was saved meanwhile"):
        patched.setattr(os, "rename", save_and_rename)
        place(second_bundle, second, first)

    assert files_in(folder.parent) == {f"helm-chart/{path}": text for path, text in (package() | saved).items()}
    place(second_bundle, second, first)
    assert files_in(folder) == SECOND | saved


def test_an_install_or_a_removal_killed_at_any_step_can_be_run_again(box, folder):
    bundle, entry = version(box, package())
    for step in itertools.count():
        start_again(box)
        install_was_killed = is_killed(at_step(step), place, bundle, entry)
        recover_interrupted()
        assert folder.exists() == bool(read_lock())
        place(bundle, entry)
        assert files_in(folder.parent) == package(under="helm-chart/")

        removal_was_killed = is_killed(at_step(step), take_out, entry, False)
        if read_lock():
            take_out(entry, with_edits=False)
        assert (os.listdir(folder.parent), read_lock()) == ([], [])
        if not install_was_killed and not removal_was_killed:
            break


def test_each_command_recovers_first(box, folder):
    first_bundle, first = version(box, package())
    second_bundle, second = version(box, SECOND)
    for arguments, status in ((["update"], 0), (["install", "--locked"], 1), (["remove", "helm-chart"], 1)):
        start_again(box)
        place(first_bundle, first)
        fill(folder, EDITS)
        assert is_killed(between_the_renames(folder), place, second_bundle, second, first)
        assert not folder.exists()

        box.sm(*arguments, status=status)

        assert files_in(folder) == SECOND | EDITS


def test_a_folder_made_since_the_kill_is_not_replaced(box, folder):
    first_bundle, first = version(box, package())
    place(first_bundle, first)
    fill(folder, EDITS)
    assert is_killed(between_the_renames(folder), place, *version(box, SECOND), first)
    write(folder / "SKILL.md", "Written again.")

    [beside] = recover_interrupted()

    assert beside == f"{folder}.recovered"
    assert files_in(folder.with_suffix(".recovered")) == SECOND | EDITS
    assert files_in(folder) == {"SKILL.md": "Written again."}


def test_what_the_first_release_left_is_put_back_or_else_kept(box, folder):
    place(*version(box, package()))
    fill(folder, EDITS)
    folder.rename(fill(folder.with_name(".skill-matcher-x") / "new", SECOND).with_name("old"))
    unknown = write(folder.with_name(".skill-matcher-y") / "old/SKILL.md", "The only copy.")

    assert recover_interrupted() == [str(folder)]

    assert files_in(folder) == package() | EDITS
    assert sorted(os.listdir(folder.parent)) == [".skill-matcher-y", "helm-chart"] and unknown.exists()
