"""Installs Claude Code, or says why these tests cannot run here."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from router.locks import Locked
from tests.host.client import Client, unshare
from tests.host.conversations import Printed, Screen

VERSION = "2.1.358"
INSTALLS = Path(__file__).parents[2] / ".host"


def pytest_configure(config):
    config.addinivalue_line("markers", "host: drives the real Claude Code against a loopback mock")


def unavailable(reason):
    if os.environ.get("SM_REQUIRE_HOST") == "1":
        pytest.fail(f"SM_REQUIRE_HOST=1, but {reason}", pytrace=False)
    pytest.skip(reason)


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        unavailable(f"the tests with Claude Code need {' and '.join(missing)}")


def binary_in(folder):
    return next(folder.glob("node_modules/@anthropic-ai/claude-code-linux-*/claude"), None)


def install(folder):
    """The package's install script only links the binary into place, and npm may gate it, so it is not run."""
    need("npm")
    draft = folder.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    options = ["--ignore-scripts", "--include=optional", "--no-save", "--no-package-lock", "--no-audit"]
    command = ["npm", "install", "--prefix", draft, *options, f"@anthropic-ai/claude-code@{VERSION}"]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    except subprocess.TimeoutExpired:
        unavailable(f"npm took too long to install Claude Code {VERSION}")
    if done.returncode or not binary_in(draft):
        unavailable(f"npm could not install Claude Code {VERSION}: {done.stderr.strip()[:500] or 'no binary'}")
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)


@pytest.fixture(scope="session")
def claude_binary():
    need("unshare", "nsenter")
    trial = subprocess.run([*unshare(), "true"], capture_output=True, text=True)
    if trial.returncode:
        unavailable(f"no network namespace can be made for Claude Code: {trial.stderr.strip()}")
    INSTALLS.mkdir(exist_ok=True)
    with Locked(str(INSTALLS / "lock"), 600, os.O_RDWR | os.O_CREAT):  # Parallel test workers all come here.
        if not binary_in(INSTALLS / VERSION):
            install(INSTALLS / VERSION)
    return binary_in(INSTALLS / VERSION)


@pytest.fixture
def client(claude_binary, box):
    started = Client(claude_binary, box)
    yield started
    started.close()


@pytest.fixture(params=[Printed, Screen], ids=["print", "tmux"])
def converse(request, client):
    """Starts a conversation, given the client's options. A test runs once for each kind."""
    if request.param is Screen:
        need("tmux")

    def start(*options):
        conversation = request.param(client, *options)
        request.addfinalizer(conversation.close)
        return conversation

    return start
