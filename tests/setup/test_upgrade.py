"""A home that the last release set up and filled, under today's code."""

import io
import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

import router
from tests.clients.steps import contents
from tests.sandbox import ASK_CHANGELOG, write
from tests.setup.steps import HOOKS, TAUGHT, commit, git, say, shared_skill, store_everything

RELEASE = "13e3bc2"
PACKAGE = Path(router.__file__).parent
DATA = ["taught.json", "trusted.json", "declined.json", "skills-lock.json", "log.jsonl", "registry/index.json"]


@pytest.fixture
def code(box, tmp_path):
    """The released package, which the sandbox now runs."""
    done = subprocess.run(["git", "archive", RELEASE, "router"], cwd=PACKAGE.parent, capture_output=True)
    if done.returncode:
        pytest.skip(f"this checkout lacks the released commit {RELEASE}")
    folder = tmp_path / "code"
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        archive.extractall(folder, filter="data")
    start = f"import sys; sys.path.insert(0, {str(folder)!r}); from router.cli import main; main()"
    box.command = [sys.executable, "-c", start]
    return folder / "router"


def upgrade(code):
    shutil.rmtree(code)
    shutil.copytree(PACKAGE, code, ignore=shutil.ignore_patterns("__pycache__"))


def shown(box, *arguments):
    return json.loads(box.sm(*arguments, "--json").stdout)


def test_the_hook_routes_the_data_is_whole_and_uninstalling_is_clean(box, code):
    shared_skill(box.two_skills())
    write(box.config / "settings.json", '{"model": "x"}\n')
    write(box.config / "CLAUDE.md", "Mine.\n")
    write(box.data / "config.yaml", "learn: true\n")
    write(box.data / "policy.yaml", "trust:\n  deny_publishers: [evil]\n")
    before = contents(box.home)
    for host in HOOKS:
        box.init("--host", host)
    store_everything(box)
    assert str(code) in box.hook_command()
    stored = contents(*(box.data / name for name in DATA), box.data / "learnt")
    assert len(stored) == len(DATA) + 1 and box.log()
    lessons, logged = box.sm("teach", "--export").stdout, box.log()

    upgrade(code)

    assert box.say(ASK_CHANGELOG).skill == "changelog"
    box.settle()
    assert [say(box, host, TAUGHT).skill for host in HOOKS] == ["changelog"] * 3
    box.settle()
    assert contents(*stored) == stored
    assert box.sm("teach", "--export").stdout == lessons
    status = shown(box, "status")
    assert (status["muted"], status["problems"], status["learn"]) == (["knots"], [], True)
    assert shown(box, "stats")["skills"]["changelog"]["fired"] >= 2
    assert "acme/tools@anvils" in box.sm("log").stdout
    assert "acme/tools@kites" in box.sm("find", "box kites").stdout
    assert shown(box, "forget", "sql-tuning")["forgotten"] > 0
    assert box.log() == logged

    box.sm("remove", "knots")
    box.init("--uninstall", "--host", "codex").init("--uninstall", "--host", "gemini").init(
        "--uninstall", "--purge"
    )
    shutil.rmtree(box.home / "source")
    (box.home / "index.json").unlink()
    assert contents(box.home) == before
    assert sorted(path.name for path in box.data.iterdir()) == ["config.yaml", "policy.yaml"]


def test_a_projects_block_works_until_init_moves_it(box, code):
    write(box.two_skills().project / "AGENTS.md", "Ours.\n")
    commit(box)
    box.init("--project").init("--project", "--host", "codex").sm("off")

    upgrade(code)

    assert box.say(ASK_CHANGELOG).raw == {}
    box.sm("on")
    assert box.say(ASK_CHANGELOG).skill == "changelog"
    box.sm("off")
    box.init("--project", "--host", "codex", "--uninstall")
    assert "Routing is off" in box.sm("init", "--project").stdout
    assert git(box, "status", "--porcelain") == ""

    box.init("--project", "--uninstall", "--purge")
    assert sorted(path.name for path in box.project.iterdir()) == [".git", "AGENTS.md"]
    assert [path.name for path in box.config.iterdir()] == ["skills"]
