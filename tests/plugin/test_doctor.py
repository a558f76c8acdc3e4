"""What doctor makes of the records that Claude Code and the builder leave."""

import pytest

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
