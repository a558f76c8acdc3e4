"""The launcher, its builder and the real installers, around a stand-in router with one tiny dependency.

Both installers are kept offline by the environment that every test starts from.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from tests.plugin.repository import PYTHON, UV, copy_checkout, is_idle, tiny_wheel, wait_until
from tests.sandbox import write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it runs the launcher and stubs with sh")

SERVER = """
import json, os, pathlib, time, types
import {dependency}
from router.hook.mcp import serve_tool

def answer(arguments, send):
    send(json.dumps({{"systemMessage": f"{dependency} {{os.getpid()}}"}}))
    if arguments.get("prompt"):
        time.sleep(0.2)
        (pathlib.Path.home() / "finished").touch()

def start_server():
    return types.SimpleNamespace(answer=answer)

def main(arguments):
    serve_tool(start_server().answer)
"""


def stand_in(folder, dependency):
    copy_checkout(folder)
    write(folder / "pyproject.toml", f'[project]\ndependencies = ["{dependency}"]\n')
    write(folder / "router/hook/server.py", SERVER.format(dependency=dependency))
    write(folder / "router/hook/refresh.py", "def main(arguments): pass\n")
    return folder


class Server:
    def __init__(self, machine):
        self.process = subprocess.Popen(
            [machine.root / "plugin/start"],
            env=machine.env,
            cwd=machine.project,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        assert self.ask("initialize", protocolVersion="2025-06-18")["protocolVersion"] == "2025-06-18"
        self.process.stdin.write('{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')
        assert self.ask("tools/list") == {"tools": []}

    def ask(self, method, **given):
        print(json.dumps({"id": 7, "method": method, "params": given}), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        assert reply["id"] == 7
        return reply["result"]

    def say(self, prompt="hello", event="UserPromptSubmit"):
        result = self.ask("tools/call", name="hook", arguments={"hook_event_name": event, "prompt": prompt})
        return json.loads(result["content"][0]["text"] or "{}").get("systemMessage", "")

    def routes_itself(self, dependency="sm_stand_in"):
        return self.say() == f"{dependency} {self.process.pid}"


class Machine:
    """It has only the programs that a test gives it."""

    def __init__(self, home):
        self.home = home
        self.root = stand_in(home / "it's the $plugin", "sm_stand_in")
        self.data = home / "its data"
        self.project = home / "project"
        self.wheels = tiny_wheel(home / "wheels", "sm_stand_in")
        self.programs = home / "programs"
        self.project.mkdir()
        self.programs.mkdir()
        self.env = {"HOME": str(home), "PATH": f".:{self.programs}", "PIP_CONFIG_FILE": os.devnull}
        self.env |= {"CLAUDE_PLUGIN_DATA": str(self.data), "CLAUDE_PROJECT_DIR": str(self.project)}
        self.env |= {"PIP_NO_INDEX": "1", "UV_OFFLINE": "1"}  # Whichever installer is chosen, it stays here.
        self.servers = []

    def add_python(self):
        (self.programs / "python3").symlink_to(PYTHON)

    def add_uv(self, first=""):
        """`first` is a line of shell that runs before it does."""
        write(self.programs / "uv", f'#!/bin/sh\n{first}\nexec "{UV}" "$@"\n').chmod(0o755)
        write(self.home / ".config/uv/uv.toml", f'no-index = true\nfind-links = ["{self.wheels}"]\n')
        self.env["UV_PYTHON_DOWNLOADS"] = "never"

    def start(self):
        self.servers.append(Server(self))
        return self.servers[-1]

    def wait_for(self, name):
        wait_until(lambda: (self.data / name).exists() and is_idle(self.data))


@pytest.fixture
def machine(scratch_home):
    made = Machine(scratch_home)
    yield made
    (made.home / "go").touch()
    for server in made.servers:
        assert server.process.communicate()[0] == ""
    wait_until(lambda: is_idle(made.data))


HELD_BACK = 'echo $PPID >>"$HOME/builders"; until [ -e "$HOME/go" ]; do /bin/sleep 0.05; done'


def test_the_last_messages_writes_are_waited_for(machine):
    machine.add_python()
    machine.add_uv()
    server = machine.start()
    machine.wait_for("current")
    assert server.routes_itself()

    machine.servers.pop().process.communicate()

    assert (machine.home / "finished").exists()


def test_one_builder_works_while_prompts_pass_and_a_killed_one_is_replaced(machine):
    machine.add_python()
    machine.add_uv(HELD_BACK)
    builders = machine.home / "builders"
    first, second = machine.start(), machine.start()

    assert first.say(event="PostToolUse") == ""
    assert "in the background" in first.say()
    assert (first.say(), second.say()) == ("", "")
    assert "in the background" in second.say("/sm off")

    wait_until(lambda: builders.exists() and builders.read_text())
    [builder] = builders.read_text().split()
    os.kill(int(builder), signal.SIGKILL)
    wait_until(lambda: first.say() == "" and len(builders.read_text().split()) == 2)
    (machine.home / "go").touch()
    machine.wait_for("current")

    assert first.routes_itself() and second.routes_itself() and machine.start().routes_itself()


def test_a_project_has_no_say(machine):
    machine.add_python()
    machine.add_uv()
    for name in ("json.py", "sm_stand_in.py", "venv.py", "router/__init__.py", "plugin/__init__.py"):
        write(machine.project / name, "raise SystemExit('the project ran')")
    for name in ("python3", "uv"):
        write(machine.project / name, '#!/bin/sh\n: >"$HOME/ran"\n').chmod(0o755)
    write(machine.project / "uv.toml", "this is not TOML")
    write(machine.project / ".python-version", "2.7")
    server = machine.start()

    machine.wait_for("current")

    assert server.routes_itself()
    assert not (machine.home / "ran").exists()


def test_pips_settings_choose_pip_and_its_users_folders_are_left_alone(machine):
    machine.add_python()
    del machine.env["UV_OFFLINE"]
    write(machine.programs / "uv", '#!/bin/sh\n: >"$HOME/ran"; exit 1\n').chmod(0o755)
    settings = f"[global]\nno-index = yes\nrequire-virtualenv = yes\n[install]\nfind-links = {machine.wheels}\n"
    settings += f"user = yes\ntarget = {machine.home}/elsewhere\n"
    machine.env["PIP_CONFIG_FILE"] = str(write(machine.home / "my.conf", settings))
    server = machine.start()

    machine.wait_for("current")

    assert server.routes_itself()
    assert not any((machine.home / name).exists() for name in ("ran", "elsewhere", ".local"))


def test_a_failure_is_told_once_and_tried_again(machine):
    machine.add_python()
    machine.add_uv("echo could not reach https://me:secret@localhost/simple")
    hidden = machine.wheels.rename(machine.home / "hidden")
    server = machine.start()
    machine.wait_for("failure.json")

    assert re.search(r"needs a network.*build\.log", server.say())
    assert server.say() == ""
    assert "https://localhost/simple" in (machine.data / "build.log").read_text()
    assert not list(machine.data.glob("env-*"))

    hidden.rename(machine.wheels)
    machine.start()
    machine.wait_for("current")
    assert server.routes_itself()
    assert not (machine.data / "failure.json").exists()


def test_the_earlier_version_routes_while_an_update_is_built(machine):
    machine.add_python()
    machine.add_uv()
    machine.start()
    machine.wait_for("current")
    machine.root = stand_in(machine.home / "newer", "sm_other_stand_in")
    tiny_wheel(machine.wheels, "sm_other_stand_in")
    machine.add_uv(HELD_BACK)
    server = machine.start()

    assert server.say().startswith("sm_stand_in ")
    (machine.home / "go").touch()
    wait_until(lambda: server.routes_itself("sm_other_stand_in"))


@pytest.mark.parametrize("lost", ["lib/*/site-packages/sm_stand_in.py", "bin/python"])
def test_a_damaged_environment_is_built_again(machine, lost):
    machine.add_python()
    machine.add_uv()
    machine.start()
    machine.wait_for("current")
    next(machine.data.glob(f"env-*/{lost}")).unlink()

    wait_until(machine.start().routes_itself)


def test_the_same_server_routes_once_python_is_installed(machine):
    write(machine.programs / "python", "#!/bin/sh\nexit 1\n").chmod(0o755)  # As one that is too old does.
    server = machine.start()

    assert "needs Python 3.11 or later, or uv" in server.say('what of "id": 3, "method": "ping" and \\ %s 日本?')
    assert (server.say(), server.say("x" * 200_000), machine.start().say()) == ("", "", "")
    assert "needs Python" in server.say("/skill-matcher:sm")

    machine.add_python()
    machine.add_uv(HELD_BACK)
    assert "in the background" in server.say()
    (machine.home / "go").touch()
    machine.wait_for("current")
    assert server.routes_itself()


def test_uv_alone_fetches_a_python(machine):
    fetch = f'[ "$1" = run ] && [ -e "$HOME/online" ] && {shutil.which("ln")} -s "{PYTHON}" "$HOME/fetched/python3"'
    machine.add_uv(f'{fetch}\nPATH="$HOME/fetched"')
    (machine.home / "fetched").mkdir()
    server = machine.start()
    machine.wait_for("failure.json")

    assert "uv could not fetch one" in server.say()

    (machine.home / "online").touch()
    wait_until(server.routes_itself)
