"""What the tests of setting up share."""

import json
import os
import subprocess

import pytest
from click.testing import CliRunner

from router.commands.init import init
from router.commands.off import off
from router.commands.on import on
from router.errors import UserError
from router.storage.jsonc import without_comments
from router.system.hook_entry import line_of
from tests.sandbox import ASK_CHANGELOG, CHANGELOG, Reply, write

TAUGHT = "polish the zeppelin lanterns for the regatta"
CORRECTED = "write the release notes for the marmalade warehouse"
HOOKS = {
    "claude": (".claude/settings.json", "UserPromptSubmit"),
    "codex": (".codex/hooks.json", "UserPromptSubmit"),
    "gemini": (".gemini/settings.json", "BeforeAgent"),
}


def say(box, host, prompt):
    """Runs the command that is registered with that host."""
    file, event = HOOKS[host]
    groups = json.loads(without_comments((box.home / file).read_text()))["hooks"][event]
    payload = json.dumps(box.payload(event=event, prompt=prompt))
    command = line_of(groups[-1]["hooks"][0])
    done = subprocess.run(command, shell=True, input=payload, env=box.env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return Reply(done.stdout)


def shared_skill(box):
    box.skill("changelog", CHANGELOG)
    box.skill("changelog", CHANGELOG, root=box.home / ".agents/skills")


def run(command, *arguments):
    """In this process, for tables of cases. Returns what was printed, and raises the command's UserError."""
    done = CliRunner().invoke({"init": init, "on": on, "off": off}[command], arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def refusal(*arguments):
    with pytest.raises(UserError) as raised:
        run(*arguments)
    return str(raised.value)


def tree(folder):
    """Every file, folder and link, with all that could be lost. The router's own folder is left out."""
    found = {}
    for path in folder.rglob("*"):
        if ".skill-matcher" in path.parts:
            continue
        status = path.lstat()
        if path.is_symlink():
            found[path] = os.readlink(path)
        elif path.is_file():
            found[path] = (path.read_bytes(), status.st_mode, status.st_uid, status.st_gid, status.st_nlink)
        else:
            found[path] = status.st_mode
    return found


def git(box, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", *identity, *map(str, arguments)]
    return subprocess.run(command, cwd=box.project, env=box.env, check=True, capture_output=True, text=True).stdout


def commit(box):
    git(box, "init")
    git(box, "add", "-A")
    git(box, "commit", "--allow-empty", "-m", "Everything")


def store_everything(box):
    """Has a router that is set up store each kind of data. It needs the two usual skills."""
    box.sm("teach", "changelog", TAUGHT)
    box.sm("trust")
    box.say(ASK_CHANGELOG, "talk")
    box.say(CORRECTED, "talk")
    box.say("/sm wrong sql-tuning", "talk")
    row = {"name": "kites", "pkg": "acme/tools@kites", "description": "Design and fly box kites.", "installs": 9000}
    box.sm("sync", "--index", write(box.home / "index.json", {"schemaVersion": 1, "skills": [row]}))
    box.sm("find", "box kites")
    box.sm("decline", "acme/tools@anvils")
    source = box.skill("knots", "Tie sailing knots and splice ropes.", root=box.home / "source").parent
    box.sm("install", source, "--force")
    box.say("/sm mute knots", "talk")
    box.run_hook(b"{not an event")
    box.settle()
