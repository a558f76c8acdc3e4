"""Lessons and mutes that a team shares through its repository, and lessons in worktrees."""

import json
import subprocess

import pytest

from router.hosts.claude import Claude
from router.hosts.trust import set_trust
from router.learning.team import read_team
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, CHANGELOG, Sandbox, write

ODD = "polish the zeppelin lanterns for the regatta"


def git(box, *arguments):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *map(str, arguments)]
    subprocess.run(command, env=box.env, cwd=box.project, check=True, capture_output=True)


def commit(box):
    git(box, "add", "-A")
    git(box, "commit", "-m", "Change")


def share(box):
    """Makes a repository that holds a lesson and a mute."""
    git(box.two_skills(), "init", "-b", "main")
    box.sm("teach", "--project", "changelog", ODD)
    box.sm("mute", "--project", "sql-*")
    commit(box)


def team_of(box):
    set_trust(str(box.project), True)
    host = Claude(str(box.project))
    return read_team(host, host.walk())


@pytest.fixture
def colleague(tmp_path):
    (tmp_path / "colleague").mkdir()
    other = Sandbox(tmp_path / "colleague")
    yield other
    other.settle()


def test_a_colleague_gets_the_same_routing_while_the_clone_is_trusted(box, colleague):
    share(box)
    git(colleague.two_skills().init(), "clone", box.project, ".")

    def routing():
        return [colleague.say(message).skill for message in (ODD, ASK_SQL)]

    assert "once the project is trusted" in colleague.say(ODD).notice
    assert routing() == [None, "sql-tuning"]
    colleague.sm("trust")
    assert routing() == ["changelog", None]
    assert colleague.match(ASK_SQL, cwd=colleague.home)["skill"] == "sql-tuning"
    colleague.sm("trust", "--revoke")
    assert routing() == [None, "sql-tuning"]

    record = colleague.home / ".claude.json"
    write(record, {"projects": {str(colleague.project): {"hasTrustDialogAccepted": True}}})
    assert routing() == ["changelog", None]
    colleague.settle()
    colleague.say(ODD, "open")
    colleague.settle()
    write(record, {})
    assert colleague.say(ASK_SQL, "open").skill is None  # The record is not read again in a conversation.
    assert routing() == [None, "sql-tuning"]


def test_what_two_colleagues_add_merges_without_a_conflict(box):
    share(box)
    for branch, name, example in (("one", "changelog", "a first"), ("two", "sql-tuning", "a second")):
        git(box, "checkout", "-b", branch, "main")
        lessons = {"changelog": {"examples": [example]}} | {name: {"examples": [example], "words": [branch]}}
        box.sm("teach", "--project", "--import", "-", stdin=json.dumps(lessons))
        box.sm("mute", "--project", f"{branch}:*")
        commit(box)

    git(box, "merge", "one", "-m", "Merge")

    team = team_of(box)
    assert (team.muted, team.problems) == (["one:*", "sql-*", "two:*"], [])
    assert team.lessons["changelog"] == (("a first", "a second", ODD), ("one",), ())
    assert team.lessons["sql-tuning"] == (("a second",), ("two",), ())


def test_files_made_and_edited_by_hand_count_on_the_next_message(box):
    box.two_skills().init().sm("trust")
    assert box.say(ODD).skill is None

    lesson = write(box.project / ".skill-matcher/lessons/changelog.txt", f"example: {ODD}\n")
    assert box.say(ODD).skill == "changelog"
    box.settle()
    write(lesson, f"near miss: {ASK_CHANGELOG}\n")
    assert box.say(ODD).skill is box.say(ASK_CHANGELOG).skill is None


@pytest.mark.parametrize(
    "saved",
    [
        "example: café au lait\nnear miss: tea\n",
        "\ufeffexample: café au lait\r\nnear miss: tea",
        "# Ours\r\r  Near-Misses :tea \rExample:\tcafé\xa0au  lait\r",
    ],
)
def test_a_lesson_reads_the_same_however_it_was_saved(box, saved):
    write(box.two_skills().project / ".skill-matcher/lessons/Changelog.TXT", saved)

    team = team_of(box)

    assert (team.lessons, team.problems) == ({"changelog": (("café au lait",), (), ("tea",))}, [])


@pytest.mark.parametrize(
    ("saved", "problem", "muted"),
    [
        ("a, b\nChangelog\n", "line 1: expected one skill's name", ["changelog"]),
        ("a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> x\n", "line 2: a merge conflict", ["a", "b", "c"]),
        ("changelog\n".encode("utf-16"), "not UTF-8", []),
        ("a\n" * 600_000, "larger than 1 MB", []),
    ],
    ids=["bad line", "conflict", "utf-16", "too large"],
)
def test_a_bad_file_is_named_and_never_overwritten(box, saved, problem, muted):
    path = write(box.two_skills().project / ".skill-matcher/muted.txt", saved)
    before = path.read_bytes()

    team = team_of(box)

    assert team.muted == muted
    assert problem in team.problems[0] and str(path) in team.problems[0]
    assert problem in box.sm("mute", "--project", "sql-tuning", status=1).stderr
    assert path.read_bytes() == before


def test_an_edit_keeps_comments_and_line_endings(box):
    path = write(box.two_skills().project / ".skill-matcher/muted.txt", "# Noisy\r\nalpha\r\nzeta\r\n")

    box.sm("mute", "--project", "changelog")
    box.sm("unmute", "--project", "zeta")

    assert path.read_bytes() == b"# Noisy\r\nalpha\r\nchangelog\r\n"


@pytest.mark.parametrize("link", ["", "lessons", "lessons/changelog.txt"])
def test_no_link_out_of_the_project_is_read_or_written(box, link):
    outside = write(box.two_skills().home / "outside/lessons/changelog.txt", "example: secret\n")
    path = box.project / ".skill-matcher" / link
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(box.home / "outside" / link)

    assert not any(team_of(box).lessons.get("changelog", ()))
    assert "leads out of the project" in box.sm("teach", "--project", "changelog", ODD, status=1).stderr
    assert outside.read_text() == "example: secret\n"


def test_the_home_is_no_project_and_its_path_is_not_shared(box):
    box.two_skills()

    assert "needs a project" in box.sm("mute", "--project", "changelog", cwd=box.home, status=1).stderr
    refused = box.sm("teach", "--project", "changelog", f"sum up {box.project}/NEWS", status=1)

    assert "a path on this machine" in refused.stderr
    assert not (box.project / ".skill-matcher").exists() and not (box.data / "muted.txt").exists()


def test_a_project_skills_lesson_holds_in_every_worktree(box):
    box.skill("changelog", CHANGELOG, root=box.project / ".claude/skills")
    git(box, "init")
    commit(box)
    one, two = box.home / "one", box.home / "two"
    for tree in (one, two):
        git(box, "worktree", "add", tree)
    by_own_path = {f"project:{one}/.claude/skills/changelog/SKILL.md": {"examples": [ODD], "words": []}}
    write(box.data / "taught.json", {"format": 1, "skills": by_own_path})
    assert box.match(ODD)["skill"] == box.match(ODD, cwd=one)["skill"] == "changelog"

    box.sm("teach", "changelog", "tell the villagers", cwd=two)
    for tree in (one, two):
        git(box, "worktree", "remove", tree)
    set_trust(str(box.project), True)

    assert json.loads(box.sm("teach", "--export").stdout)["changelog"]["examples"] == [ODD, "tell the villagers"]
