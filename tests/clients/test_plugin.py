"""The plugin inside Claude Code: installed from a clone, with its dependencies from local wheels."""

import json
import re
import subprocess

import pytest

from router import __version__
from tests.clients.client import CHECKOUT
from tests.clients.conversations import Printed, Screen
from tests.clients.steps import CHAT, assert_used, hook_problems, offered, uses
from tests.plugin.repository import (
    PYTHON,
    UV,
    commit,
    copy_checkout,
    git,
    is_idle,
    real_wheels,
    replace_in,
    wait_until,
)
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, SM, write

pytestmark = pytest.mark.host
PLUGIN = "skill-matcher@skill-matcher"


def data_of(box):
    return box.config / "plugins/data/skill-matcher-skill-matcher"


def add_programs(box, **programs):
    folder = box.home / "programs"
    folder.mkdir(exist_ok=True)
    for name, target in programs.items():
        (folder / name).symlink_to(target)
    return folder


def install(client, box, as_url):
    """From a URL the host copies each version into its cache; from a path it runs the clone itself."""
    origin = commit(copy_checkout(box.home / "origin.git"))
    source = box.home / "my clone"
    if as_url:
        source = "https://plugins.example.invalid/origin.git"
        write(
            box.home / ".gitconfig", f'[url "{box.home.as_uri()}/"]\ninsteadOf = https://plugins.example.invalid/\n'
        )
    else:
        git(box.home, "clone", "-q", origin, source)
    client.run("plugin", "marketplace", "add", source)
    client.run("plugin", "install", PLUGIN)
    return origin


def give_uv_and_wheels(box):
    wheels = real_wheels()
    box.env["PATH"] = f"{add_programs(box, uv=UV, python3=PYTHON)}:{box.env['PATH']}"
    box.env |= {"UV_CACHE_DIR": str(wheels.with_name("uv-cache")), "UV_FIND_LINKS": str(wheels)}
    write(box.home / ".config/uv/uv.toml", "no-index = true\n")


def wait_for_build(box):
    data = data_of(box)
    wait_until(lambda: (data / "current").exists() or (data / "failure.json").exists())
    assert (data / "current").exists(), (data / "build.log").read_text()
    wait_until(lambda: is_idle(data))


@pytest.mark.parametrize("manifest", ["plugin.json", "marketplace.json"])
def test_it_is_valid(client, manifest):
    assert "Validation passed" in client.run(
        "plugin", "validate", "--strict", CHECKOUT / ".claude-plugin" / manifest
    )


def test_it_routes_is_corrected_and_works_beside_sm_init(client, box, start):
    give_uv_and_wheels(box.two_skills())
    install(client, box, as_url=False)
    gate = box.home / "go"
    (box.home / "programs/uv").unlink()
    slow_uv = f'#!/bin/sh\nuntil [ -e "{gate}" ]; do sleep 0.1; done\nexec "{UV}" "$@"\n'
    write(box.home / "programs/uv", slow_uv).chmod(0o755)
    screen = start(Screen, client)

    try:
        first = screen.say(ASK_CHANGELOG)
        assert screen.say(ASK_CHANGELOG).is_untouched
        assert hook_problems(box, "claude") == ["the plugin has not built its environment yet"]
    finally:
        gate.touch()
    assert first.requests and "in the background" in "".join(first.notices)
    wait_for_build(box)

    assert_used(screen.say(ASK_CHANGELOG), "changelog")
    assert screen.say(CHAT).is_untouched
    assert screen.say("/sm why").answer.startswith("Last decision")
    assert screen.say("/skill-matcher:sm off").answer.startswith("Skill routing is off")
    assert screen.say(ASK_SQL).is_untouched
    assert screen.say("/sm on").answer.startswith("Skill routing is on")
    assert screen.say("/skill-matcher:sm the indexes").invoked == ["sql-tuning"]
    assert "changelog" in screen.say("/sm wrong changelog").answer
    for command in ("/skill", "/skill-matcher:skill"):
        assert "Follow the steps for this task." in screen.say(f"{command} sql-tuning now").requests[0]
    screen.say("/compact")
    assert_used(screen.say(ASK_CHANGELOG), "changelog")
    assert "hook failed" not in screen.text() and "hook error" not in screen.text()
    assert uses(box, "claude")["changelog"] == (2, 2, 0)

    assert screen.say("/sm doctor").answer == "No problems found."
    command = screen.say("/sm doctor --json").answer.removeprefix("Run this in a shell: ")
    assert str(data_of(box)) in command
    client.script(["Bash", {"command": f"{command} && sm --version"}])
    output = start(Printed, client, "--allowedTools", "Bash").say(CHAT).requests[-1]
    assert re.search(r'"findings": \[\]', output) and f"skill-matcher {__version__}" in output
    assert set(offered(box, "claude")) == {"changelog", "sql-tuning"}

    box.init()
    both = start(Screen, client)
    assert_used(both.say(ASK_SQL), "sql-tuning")
    assert "changelog" in both.say("/sm mute changelog").answer  # An answer is the only thing shown.
    assert both.say("/skill-matcher:sm pause").answer.startswith("Skill routing is paused")
    assert hook_problems(box, "claude") == []
    assert box.log() == ""


def test_it_is_updated_and_uninstalled_and_the_data_stays(client, box, start):
    give_uv_and_wheels(box.two_skills())
    origin = install(client, box, as_url=True)
    assert "in the background" in start(Printed, client).say(CHAT).notices[0]
    wait_for_build(box)  # The client has gone by now.
    conversation = start(Printed, client)
    assert_used(conversation.say(ASK_SQL), "sql-tuning")
    assert "changelog" in conversation.say("/sm mute changelog").answer

    for file in (".claude-plugin/plugin.json", "router/__init__.py"):
        replace_in(origin / file, f'"{__version__}"', '"99.0.0"')
    replace_in(origin / "router/hook/controls.py", "Skill routing is {state}", "New routing is {state}")
    commit(origin)
    client.run("plugin", "marketplace", "update", "skill-matcher")
    client.run("plugin", "update", PLUGIN)

    assert re.match(r"New routing is on.*\nMuted: changelog", start(Printed, client).say("/sm").answer)
    [sm] = box.config.glob("plugins/cache/*/*/99.0.0/bin/sm")
    assert subprocess.check_output([sm, "--version"], env=box.env, text=True) == "skill-matcher 99.0.0\n"

    client.run("plugin", "disable", PLUGIN)
    assert hook_problems(box, "claude") == ["the plugin is installed, but not enabled here"]
    client.run("plugin", "uninstall", PLUGIN)

    assert start(Printed, client).say(ASK_SQL).is_untouched
    assert not data_of(box).exists()
    status = subprocess.check_output([SM, "status", "--json"], env=box.env, cwd=box.project)
    assert json.loads(status)["muted"] == ["changelog"]


def test_without_python_it_says_so_once(client, box, start):
    install(client, box.two_skills(), as_url=False)
    usual_path, box.env["PATH"] = box.env["PATH"], str(add_programs(box))
    conversation = start(Printed, client)

    first = conversation.say(ASK_CHANGELOG)

    assert first.requests
    assert first.notices == [
        "skill-matcher needs Python 3.11 or later, or uv, and found neither. Install one of them."
    ]
    assert conversation.say(ASK_CHANGELOG).is_untouched
    box.env["PATH"] = usual_path
    assert hook_problems(box, "claude") == ["the plugin needs Python 3.11 or later, or uv, and found neither"]
