"""What doctor makes of the records that Claude Code and the builder leave."""

import json

import pytest
from click.testing import CliRunner

from router.commands.init import init
from router.doctor.hook import hook_findings
from router.hosts import agent_named
from router.setup.plugin import installed_plugins
from tests.sandbox import write

PLUGIN = "skill-matcher@my.market"
FAILURE = {"code": "packages", "problem": "could not get its dependencies", "remedy": "Go online."}


@pytest.fixture
def host(box, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_MANAGED_SETTINGS_PATH", str(box.home / "managed"))
    write(box.config / "plugins/installed_plugins.json", {"plugins": {PLUGIN: [{"scope": "user"}]}})
    write(box.config / "settings.json", {"enabledPlugins": {PLUGIN: True}})
    return agent_named("claude", str(box.project))


@pytest.mark.parametrize(
    ("files", "policy", "errors"),
    [
        ({"current": "env"}, {}, []),
        ({}, {}, [False]),
        ({"failure.json": FAILURE}, {}, [True]),
        ({"failure.json": FAILURE, "current": "env"}, {}, [False]),
        ({"current": "env"}, {"strictPluginOnlyCustomization": ["hooks"]}, []),
        ({"current": "env"}, {"allowManagedHooksOnly": True}, [True]),
        ({"current": "env"}, {"allowManagedHooksOnly": True, "enabledPlugins": {PLUGIN: True}}, []),
    ],
)
def test_only_what_stops_routing_is_an_error(box, host, files, policy, errors):
    for name, content in files.items():
        write(box.config / "plugins/data/skill-matcher-my-market" / name, content)
    write(box.home / "managed/managed-settings.json", policy)

    assert [finding.is_error for finding in hook_findings(host)] == errors


def test_a_plugin_of_a_deleted_project_is_no_installation(box, host):
    record = {"scope": "project", "projectPath": str(box.home / "gone")}
    assert len(installed_plugins(host)) == 1

    write(box.config / "plugins/installed_plugins.json", {"plugins": {PLUGIN: [record]}})

    assert installed_plugins(host) == []


def test_the_plugin_counts_for_status_and_for_purge(box, host):
    write(box.config / "plugins/data/skill-matcher-my-market/current", "env")
    box.two_skills().sm("mute", "changelog")

    assert json.loads(box.sm("status", "--json").stdout)["hook_runs"]
    assert f"claude plugin uninstall {PLUGIN}" in box.sm("init", "--uninstall", "--purge", status=1).stderr
    assert (box.data / "history.json").exists()


def test_the_plugins_own_sm_does_not_register_paths_that_will_move(box, host, monkeypatch):
    monkeypatch.setattr("sys.executable", str(box.config / "plugins/data/skill-matcher-my-market/env/bin/python"))

    assert "needs no sm init" in str(CliRunner().invoke(init).exception)
    assert not (box.config / "CLAUDE.md").exists()
