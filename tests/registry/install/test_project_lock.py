"""A project's lock: who writes it, and what a colleague gets from it."""

import itertools
import json
import os
import shutil
from dataclasses import replace

import pytest

from router.hosts import host_named
from router.registry.install.inventory import read_inventory
from router.registry.install.placing import place
from router.registry.install.project_lock import read_project_lock
from router.registry.install.recovery import recover_interrupted
from router.registry.install.review import review
from router.registry.package import parse_package
from router.registry.policy import read_policy
from tests.registry.install.test_recovery import at_step, is_killed
from tests.registry.world import PKG, files_in, fill, last_line, locked, on_a_terminal, package, policy, run_printed
from tests.sandbox import Sandbox, write

LOCK = ".skill-matcher/lock/claude"
SKILL = ".claude/skills/helm-chart"
VALUES = "references/values.md"
SECOND = package() | {VALUES: "New.\n"}
CHORDS = package("chords", "Transpose chords and suggest guitar voicings for a song.")


@pytest.fixture
def app(github):
    """The author's checkout, which commits its lock and not its skills."""
    github.push("acme/skills", package())
    github.push(
        "own/app", {".gitignore": ".claude/\n", **{f"tools/chords/{path}": CHORDS[path] for path in CHORDS}}
    )
    return github.folder / "own/app"


@pytest.fixture
def colleague(github, tmp_path):
    (tmp_path / "colleague").mkdir()
    other = Sandbox(tmp_path / "colleague")
    github.serve(other)
    return other


@pytest.fixture
def in_process(box, monkeypatch):
    monkeypatch.setenv("HOME", str(box.home))
    for name in ("SM_HOME", "CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)


def commit(github, checkout):
    github.git(checkout, "add", "--all")
    github.git(checkout, "commit", "--quiet", "--message=Change")


def clone(github, app, colleague, *options):
    commit(github, app)
    github.git(app, "clone", "--quiet", *options, ".", str(colleague.project))


def doctor(box):
    return box.sm("doctor", "--all", status=1).stdout


def test_a_colleague_gets_the_locked_content_once_they_trust_the_project_and_say_yes(box, github, app, colleague):
    box.sm("install", PKG, "./tools/chords", "--project", "--force", "--matched", "secret words", cwd=app)
    written = files_in(app / LOCK)
    assert sorted(written) == ["chords.json", "helm-chart.json"]
    for text in written.values():
        assert list(json.loads(text)) == ["format", "source", "subpath", "skill", "ref", "commit", "hash", "files"]
        assert str(app.parent) not in text and "secret" not in text
    clone(github, app, colleague, "--config=core.autocrlf=true")
    github.push("acme/skills", SECOND)
    policy(colleague, "trust:\n  auto_install: true\n  allowlist: [acme]\n")

    assert "See sm trust." in colleague.sm("install", "--locked", "--force", status=1).stderr
    colleague.sm("trust")
    assert "helm-chart is in the lock, but missing" in doctor(colleague)
    asked = colleague.sm("install", "--locked", status=1)
    assert asked.stdout.count("Scan: ") == 2
    status, screen = on_a_terminal(colleague, "n\n", "install", "--locked")
    assert (status, screen.count("[y/N]")) == (1, 1)
    colleague.sm("install", "--locked", "--force", "--expect", "0" * 64, status=1)
    assert not (colleague.project / ".claude").exists()

    run_printed(colleague, last_line(asked), cwd=colleague.home)

    assert files_in(colleague.project / SKILL) == package()
    assert (colleague.project / ".claude/skills/chords" / VALUES).read_bytes() == CHORDS[VALUES].encode()
    assert github.git(colleague.project, "status", "--porcelain") == ""


def test_installs_merge_and_a_pull_brings_an_update_and_a_removal(box, github, app, colleague):
    github.git(app, "clone", "--quiet", ".", str(colleague.project))
    box.sm("install", PKG, "--project", "--force", cwd=app)
    colleague.sm("install", "./tools/chords", "--project", "--force")
    commit(github, colleague.project)

    def pull():
        commit(github, app)
        github.git(colleague.project, "pull", "--quiet", "--no-rebase", "--no-edit")

    pull()
    colleague.sm("trust")
    assert on_a_terminal(colleague, "y\n", "install", "--locked")[0] == 0

    github.push("acme/skills", SECOND)
    box.sm("update", "--force", cwd=app)
    pull()
    assert "the project's lock has another version of helm-chart" in doctor(colleague)
    assert "It replaces the version" in colleague.sm("install", "--locked", status=1).stdout
    colleague.sm("install", "--locked", "--force")
    assert files_in(colleague.project / SKILL) == SECOND

    box.sm("remove", "helm-chart", cwd=app)
    assert not (app / ".skill-matcher").exists()
    pull()
    shutil.rmtree(colleague.project / SKILL)
    assert "helm-chart" not in colleague.sm("install", "--locked").stdout


def test_committed_skills_are_unedited_with_crlf_and_a_worktree_changes_only_its_own_lock(box, github, app):
    (app / ".gitignore").unlink()
    box.sm("install", PKG, "--project", "--force", cwd=app)
    commit(github, app)
    before = files_in(app / LOCK)
    worktree = box.home / "feature"
    github.git(app, "-c", "core.autocrlf=true", "worktree", "add", "--quiet", str(worktree))
    assert b"\r\n" in (worktree / SKILL / "SKILL.md").read_bytes()
    box.sm("trust", app)
    assert f"helm-chart in {worktree}: present" in box.sm("install", "--locked", cwd=worktree).stdout

    newest = github.push("acme/skills", SECOND)
    box.sm("update", "--force", cwd=worktree / "tools")
    assert files_in(worktree / SKILL) == SECOND
    assert json.loads((worktree / LOCK / "helm-chart.json").read_text())["commit"] == newest
    box.sm("remove", "helm-chart", cwd=worktree)
    assert (files_in(worktree / LOCK), files_in(app / LOCK)) == ({}, before)


def test_what_cannot_be_shared_stays_in_the_users_lock(box, github, app):
    outside = fill(box.home / "source", CHORDS)
    done = box.sm("install", outside, f"file://{github.folder}/acme/skills", "--project", "--force", cwd=app)
    assert done.stdout.count("is in your own lock, and not in the project's") == 2
    assert "is your own" in box.sm("install", PKG, "--project", "--force", cwd=box.home).stdout
    assert not (app / ".skill-matcher").exists() and not (box.data / "lock").exists()
    assert len(locked(box)) == 3


def test_an_entry_of_the_first_release_stays_personal_until_it_is_installed_again(box, github, app):
    box.sm("install", PKG, "--project", "--force", cwd=app)
    [entry] = locked(box)
    del entry["shared_in"]
    write(box.data / "skills-lock.json", {"format": 1, "skills": [entry]})
    shutil.rmtree(app / ".skill-matcher")
    shutil.rmtree(app / SKILL)

    box.sm("install", "--locked")
    github.push("acme/skills", SECOND)
    box.sm("update", "--force", cwd=app)
    assert files_in(app / SKILL) == SECOND and not (app / LOCK).exists()
    box.sm("install", PKG, "--project", cwd=app)
    assert os.listdir(app / LOCK) == ["helm-chart.json"]


def test_a_file_reads_the_same_however_it_is_saved_or_names_the_cause(box, app, in_process):
    box.sm("install", PKG, "./tools/chords", "--project", "--force", cwd=app)
    file = app / LOCK / "helm-chart.json"
    text = file.read_text()
    clean = read_project_lock(str(app))
    for saved in ("\ufeff" + text, text.replace("\n", "\r\n"), text.rstrip(), text.replace("  ", "\t")):
        write(file, saved)
        assert read_project_lock(str(app)) == clean

    def changed(**fields):
        return json.loads(text) | fields

    (app / "way-out").symlink_to(box.home)
    damaged = [
        (text.replace('  "commit"', '<<<<<<< HEAD\n  "commit"'), "line 7 is a merge conflict's marker"),
        (text.encode("utf-16"), "not UTF-8"),
        (text[:-9], "not valid JSON"),
        (changed(format=2), "a later release"),
        (changed(files=[]), '"files" is missing or of the wrong type'),
        (changed(source=str(box.home)), "must be in the project"),
        (changed(source="../skills"), "must be in the project"),
        (changed(source="./../skills"), "outside the project"),
        (changed(source="./way-out"), "outside the project"),
        (changed(source=f"FILE://{box.home}"), '"source"'),
        (changed(source=f"file://localhost{box.home}"), "outside the project"),
        (changed(source="https://me:hunter22@example.invalid/kit.git"), "no login"),
        (changed(commit="main"), "not the full name of a commit"),
        (changed(ref="a:b"), "not the name of a branch"),
        (changed(files={"SKILL.md": "0" * 64, "../x": "0" * 64}), 'a path in "files"'),
    ]
    for content, cause in damaged:
        write(file, content)
        lock = read_project_lock(str(app))
        assert [skill.name for skill in lock.skills] == ["chords"]
        assert cause in lock.problems[str(file)] and "hunter22" not in lock.problems[str(file)]

    conflicted = write(file, damaged[0][0]).read_bytes()
    box.sm("trust", app)
    for arguments in (["install", "--locked"], ["remove", "helm-chart"], ["install", PKG, "--project", "--force"]):
        assert "merge conflict" in box.sm(*arguments, cwd=app, status=1).stderr
    assert file.read_bytes() == conflicted and files_in(app / SKILL) == package()


def test_a_restore_obeys_the_policy_the_hashes_and_the_projects_bounds(box, github, app, colleague):
    box.sm("install", PKG, "./tools/chords", "--project", "--force", cwd=app)
    clone(github, app, colleague)
    colleague.sm("trust")
    policy(colleague, "trust:\n  deny_publishers: [acme]\n")
    write(colleague.project / "tools/chords" / VALUES, "Changed since.\n")
    said = colleague.sm("install", "--locked", "--force", status=1).stdout
    assert "no longer has the locked content" in said and "deny_publishers" in said

    (colleague.data / "policy.yaml").unlink()
    (outside := colleague.home / "outside").mkdir()
    (colleague.project / ".claude").symlink_to(outside)
    assert "leads out of the project" in colleague.sm("install", "--locked", "--force", status=1).stdout
    (colleague.project / ".claude").unlink()
    shutil.rmtree(colleague.project / ".skill-matcher")
    (colleague.project / ".skill-matcher").symlink_to(outside)
    assert "is a link" in colleague.sm("install", PKG, "--project", "--force", status=1).stderr
    assert os.listdir(outside) == []


def test_an_update_of_a_cloned_skill_killed_at_any_step_leaves_the_lock_and_the_files_agreeing(box, in_process):
    def version(files):
        source = fill(box.project / "source", files)
        found = review(parse_package(str(source)), read_policy(), [], "claude")
        return found.bundle, replace(found.record("claude", str(box.project), ""), shared_in=str(box.project))

    box.sm("trust")
    first_bundle, first = version(package())
    second_bundle, second = version(SECOND)
    edits = {"notes.md": "Mine.\n"}
    expected = {first.hash: package() | edits, second.hash: SECOND | edits}
    ended_as = set()
    for step in itertools.count():
        for folder in (".claude", ".skill-matcher"):
            shutil.rmtree(box.project / folder, ignore_errors=True)
        place(first_bundle, first)
        fill(box.project / SKILL, edits)
        (box.data / "skills-lock.json").unlink()
        [cloned] = read_inventory(host_named("claude", str(box.project))).skills
        if not is_killed(at_step(step), place, second_bundle, second, cloned):
            break

        recover_interrupted()

        [entry] = read_project_lock(str(box.project)).skills
        assert files_in(box.project / SKILL) == expected[entry.hash]
        assert os.listdir(box.project / ".claude/skills") == ["helm-chart"]
        ended_as.add(entry.hash)
    assert ended_as == expected.keys()
