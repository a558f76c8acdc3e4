"""What the plugin's files must agree on, and which installer the user's settings choose."""

import json
import os

import pytest

from plugin import installers, sources
from plugin.environments import Environment
from router import __version__
from router.hosts.own_files import is_own_file
from router.setup.claude import ClaudeSetup
from tests.clients.client import CHECKOUT
from tests.plugin.repository import commit, copy_checkout, git
from tests.sandbox import write


def test_the_plugin_has_the_packages_version_events_and_mark():
    assert json.loads((CHECKOUT / ".claude-plugin/plugin.json").read_bytes())["version"] == __version__
    assert set(json.loads((CHECKOUT / "plugin/hooks.json").read_bytes())["hooks"]) == set(dict(ClaudeSetup.events))
    assert [is_own_file(str(path)) for path in CHECKOUT.glob("plugin/commands/*/SKILL.md")] == [True, True]


def test_a_checkout_that_prefers_crlf_has_the_same_bytes(tmp_path):
    origin = commit(copy_checkout(tmp_path / "origin"))

    git(tmp_path, "-c", "core.autocrlf=true", "clone", "-q", origin, "clone")

    for name in git(origin, "ls-files").decode().splitlines():
        content = (tmp_path / "clone" / name).read_bytes()
        assert content == (origin / name).read_bytes(), name
        assert not name.endswith(".cmd") or content.count(b"\n") == content.count(b"\r\n")


@pytest.mark.parametrize(
    ("programs", "variables", "files", "expected"),
    [
        ("uv pip", {}, {}, ["uv", "pip"]),
        ("pip", {}, {}, ["pip"]),
        ("pip", {"UV_OFFLINE": "1"}, {}, []),
        ("uv pip", {"UV_OFFLINE": "1"}, {}, ["uv"]),
        ("uv pip", {}, {"uv/uv.toml": "[[index]]\nurl = 'http://localhost'"}, ["uv"]),
        ("uv pip", {"PIP_NO_INDEX": "1"}, {"uv/uv.toml": "native-tls = true"}, ["pip"]),
        ("uv pip", {}, {"pip/pip.conf": "\ufeff[global]\r\nindex_url = http://localhost\r\n"}, ["pip"]),
        ("uv pip", {}, {"pip/pip.conf": "[global]\ntimeout = 60\n"}, ["uv", "pip"]),
        ("uv", {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "a b"}, {}, ["uv --no-index a,b"]),
    ],
)
def test_no_installer_is_tried_that_would_ignore_the_users_sources(
    monkeypatch, scratch_home, programs, variables, files, expected
):
    tried = []

    def fail(command, variables):
        words = ["uv" if command[0] == "uv" else "pip", *(word for word in command if word == "--no-index")]
        tried.append(" ".join([*words, variables.get("UV_FIND_LINKS", "")]).strip())

    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_"))]:
        monkeypatch.delenv(name)
    for name, value in (variables | {"CLAUDE_PLUGIN_DATA": str(scratch_home)}).items():
        monkeypatch.setenv(name, value)
    for name, content in files.items():
        write(scratch_home / name, content)
    monkeypatch.setattr(sources, "_settings_folders", lambda: [scratch_home])
    monkeypatch.setattr(installers, "_find_uv", lambda: "uv" if "uv" in programs else None)
    monkeypatch.setattr(installers, "_has_module", lambda _: "pip" in programs)
    monkeypatch.setattr(installers, "run_logged", fail)

    with pytest.raises(installers.BuildError):
        installers.install_dependencies(Environment(scratch_home))

    assert tried == expected
