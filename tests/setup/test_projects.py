"""`sm init --project` and `sm off` leave a project's own files alone, and follow no link out of it."""

import os

import pytest

from router.hosts import agent_named, block
from tests.sandbox import write
from tests.setup.steps import HOOKS, commit, git, refusal, run, tree
from tests.setup.test_round_trip import PROJECT_HOOKS

BLOCK = "<!-- skill-matcher:start -->\nskill-matcher routing: on\n<!-- skill-matcher:end -->\n"
every_host = pytest.mark.parametrize("host", HOOKS)


def changes(box):
    return git(box, "status", "--porcelain", "--untracked-files=all")


def without_index(box):
    """Git rewrites its index whenever it looks at the files."""
    return {path: found for path, found in tree(box.home).items() if path.name != "index"}


@every_host
@pytest.mark.parametrize("folder", [".", "apps/my [web] app*"])
@pytest.mark.parametrize("exclude", [None, "", "\ufeffmine\r\nno final newline"])
def test_git_sees_nothing(here, monkeypatch, host, folder, exclude):
    for name in ("CLAUDE.md", "AGENTS.md", "GEMINI.md"):
        write(here.project / folder / name, "Ours.\n")
    commit(here)
    if exclude is None:
        (here.project / ".git/info/exclude").unlink()
        (here.project / ".git/info").rmdir()
    else:
        write(here.project / ".git/info/exclude", exclude)
    monkeypatch.chdir(here.project / folder)
    before = without_index(here)

    run("init", "--project", "--discover", "--host", host)
    run("off", "--host", host)

    assert not block.is_on(agent_named(host))
    assert changes(here) == ""
    run("init", "--project", "--uninstall", "--host", host)
    assert without_index(here) == before


@every_host
def test_no_instruction_file_is_made(here, host):
    run("init", "--project", "--host", host)
    run("off", "--host", host)

    assert [path.name for path in here.project.iterdir()] == [f".{host}"]
    assert not list(here.home.rglob(agent_named(host).memory_file))


@every_host
def test_a_repository_that_is_made_afterwards_takes_nothing(here, host):
    run("init", "--project", "--discover", "--host", host)

    commit(here)

    assert git(here, "ls-files") == ""
    run("init", "--project", "--uninstall", "--host", host)
    assert [path.name for path in here.project.iterdir()] == [".git"]


def test_worktrees_and_hosts_share_the_exclude_file(here, monkeypatch):
    commit(here)
    before = (here.project / ".git/info/exclude").read_bytes()
    git(here, "worktree", "add", here.home / "twin")
    run("init", "--project")
    run("init", "--project", "--host", "codex")
    monkeypatch.chdir(here.home / "twin")
    run("init", "--project")
    assert git(here, "-C", here.home / "twin", "status", "--porcelain") == ""

    run("init", "--project", "--uninstall")
    assert changes(here) == ""

    here.project = here.project.rename(here.home / "moved")
    monkeypatch.chdir(here.project)
    run("init", "--project", "--uninstall")
    run("init", "--project", "--uninstall", "--host", "codex")
    assert (here.project / ".git/info/exclude").read_bytes() == before
    assert [path.name for path in here.project.iterdir()] == [".git"]


@every_host
@pytest.mark.parametrize("cause", ["tracked by git", "tells git to take it"])
def test_a_hook_file_that_git_would_take_is_refused(here, host, cause):
    if cause == "tracked by git":
        write(here.project / PROJECT_HOOKS[host], "{}")
    else:
        write(here.project / ".gitignore", "*\n!*/\n!*.json\n")
    commit(here)
    before = tree(here.home)

    assert cause in refusal("init", "--project", "--host", host)
    assert tree(here.home) == before


@every_host
def test_a_committed_block_is_a_flag_that_off_and_uninstall_do_not_touch(here, host):
    memory = write(here.project / agent_named(host).memory_file, BLOCK)
    commit(here)
    run("off", "--host", host)
    assert not block.is_on(agent_named(host)) and changes(here) == ""
    run("on", "--host", host)
    run("init", "--project", "--host", host)
    run("init", "--project", "--host", host, "--uninstall")
    assert block.is_on(agent_named(host)) and changes(here) == ""

    write(memory, BLOCK.replace(": on", ": off"))

    assert not block.is_on(agent_named(host))
    run("on", "--host", host)
    assert changes(here) == ""


def test_committed_commands_stay_as_they_are(here):
    write(here.project / ".claude/commands/sm.md", "---\n# Installed by skill-matcher\n---\nAn older text.\n")
    commit(here)

    run("init", "--project")
    assert changes(here) == ""
    run("init", "--project", "--uninstall")
    assert changes(here) == ""


def test_off_reaches_every_project_that_is_set_up(here, monkeypatch):
    run("init", "--project")
    (other := here.home / "other").mkdir()
    monkeypatch.chdir(other)
    run("init", "--project", "--host", "gemini")

    run("off")
    assert not block.is_on(agent_named("claude", str(here.project)))
    run("on")
    assert block.is_on(agent_named("claude", str(here.project)))


@pytest.mark.parametrize("kind", ["file", "folder", "missing", "pipe", "git"])
@pytest.mark.parametrize(
    ("host", "name"),
    [
        ("claude", "CLAUDE.md"),
        ("claude", ".claude"),
        ("claude", ".claude/settings.local.json"),
        ("claude", ".claude/commands"),
        ("claude", ".claude/commands/skill/SKILL.md"),
        ("claude", ".claude/rules/skill-matcher.md"),
        ("claude", ".claude/.gitignore"),
        ("codex", "AGENTS.md"),
        ("codex", ".codex/hooks.json"),
        ("codex", ".codex/skills"),
        ("gemini", "GEMINI.md"),
        ("gemini", ".gemini/settings.json"),
    ],
)
def test_no_link_leads_out_of_the_project(here, host, name, kind):
    outside = here.home / "outside"
    outside.mkdir()
    write(outside / "file", BLOCK.replace(": on", ": off") + "password\n")
    write(outside / "folder/rules/skill-matcher.md", BLOCK.replace(": on", ": off"))
    os.mkfifo(outside / "pipe")
    link = here.project / name
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(here.project / ".git/hooks/pre-commit" if kind == "git" else outside / kind)
    before = tree(outside) | tree(here.project)

    for options in ([], ["--uninstall"]):
        said = refusal("init", "--project", "--host", host, *options)
        assert str(link) in said and "password" not in said
    assert block.is_on(agent_named(host))
    for state in ("off", "on"):
        assert str(here.project) not in run(state, "--host", host)

    assert tree(outside) | tree(here.project) == before


def test_a_link_that_stays_inside_is_followed(here):
    write(here.project / "AGENTS.md", "Ours.\n")
    (here.project / "CLAUDE.md").symlink_to("AGENTS.md")
    write(here.project / "tools/claude/notes.md", "Ours.\n")
    (here.project / ".claude").symlink_to("tools/claude")
    commit(here)

    run("init", "--project")

    assert (here.project / "tools/claude/settings.local.json").exists() and changes(here) == ""


def test_a_memory_file_past_the_limit_is_not_read(here):
    with write(here.project / "CLAUDE.md", BLOCK.replace(": on", ": off")).open("ab") as file:
        file.truncate(block.LARGEST_FILE + 1)

    assert block.is_on(agent_named("claude"))


def test_the_home_is_no_project(here, monkeypatch):
    monkeypatch.chdir(here.home)

    assert "without --project" in refusal("init", "--project")
