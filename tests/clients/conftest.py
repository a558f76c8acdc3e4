"""Installs the clients, or says why these tests cannot run here."""

import os
import shutil
import subprocess
from contextlib import closing

import pytest

from router.system.locks import Locked
from tests.clients.client import CHECKOUT, Client, unshare
from tests.clients.codex import Codex
from tests.clients.conversations import Printed, Screen
from tests.clients.dialogue import Terminal
from tests.clients.gemini import Gemini
from tests.sandbox import Sandbox

INSTALLS = CHECKOUT / ".host"


def pytest_configure(config):
    config.addinivalue_line("markers", "host: drives a real client against a loopback mock")


def unavailable(reason):
    if os.environ.get("SM_REQUIRE_HOST") == "1":
        pytest.fail(f"SM_REQUIRE_HOST=1, but {reason}", pytrace=False)
    pytest.skip(reason)


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        unavailable(f"the tests with real clients need {' and '.join(missing)}")


def binary_in(folder, kind):
    return next(folder.glob(f"node_modules/{kind.program}"), None)


def install(folder, kind):
    """No client needs its install script in order to run, so none is run."""
    need("npm")
    draft = folder.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    options = ["--ignore-scripts", "--include=optional", "--no-save", "--no-package-lock", "--no-audit"]
    command = ["npm", "install", "--prefix", draft, *options, kind.package]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    except subprocess.TimeoutExpired:
        unavailable(f"npm took too long to install {kind.package}")
    if done.returncode or not binary_in(draft, kind):
        unavailable(f"npm could not install {kind.package}: {done.stderr.strip()[:500] or 'no binary'}")
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)


def installed(kind):
    need("unshare", "nsenter")
    trial = subprocess.run([*unshare(), "true"], capture_output=True, text=True)
    if trial.returncode:
        unavailable(f"no network namespace can be made for {kind.title}: {trial.stderr.strip()}")
    INSTALLS.mkdir(exist_ok=True)
    folder = INSTALLS / f"{kind.host}-{kind.package.rpartition('@')[2]}"
    with Locked(str(INSTALLS / "lock"), 600, os.O_RDWR | os.O_CREAT):  # Parallel test workers all come here.
        if not binary_in(folder, kind):
            install(folder, kind)
    return binary_in(folder, kind)


@pytest.fixture(scope="session")
def claude_binary():
    return installed(Client)


@pytest.fixture
def client(claude_binary, box):
    with closing(Client(claude_binary, box)) as started:
        yield started


@pytest.fixture
def codex(box):
    with closing(Codex(installed(Codex), box)) as started:
        yield started


@pytest.fixture
def gemini(box):
    need("node")
    version = subprocess.run(["node", "--version"], capture_output=True, text=True).stdout.strip()
    if int(version.lstrip("v").partition(".")[0]) < 20:
        unavailable(f"Gemini CLI needs Node 20, and this is {version}")
    with closing(Gemini(installed(Gemini), box)) as started:
        yield started


@pytest.fixture
def start(request):
    """Starts a conversation of a given kind, and closes it after the test."""

    def conversation(kind, client, *options):
        if issubclass(kind, Terminal):
            need("tmux")
        started = kind(client, *options)
        request.addfinalizer(started.close)
        return started

    return conversation


@pytest.fixture(params=[Printed, Screen], ids=["print", "tmux"])
def converse(request, client, start):
    """Starts a conversation with Claude Code, given its options. A test runs once for each kind."""
    return lambda *options: start(request.param, client, *options)


@pytest.fixture
def odd_box(scratch_home, monkeypatch):
    """A sandbox whose home a shell would split and expand."""
    home = scratch_home / "my $PATH home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    sandbox = Sandbox(home)
    yield sandbox
    sandbox.settle()
