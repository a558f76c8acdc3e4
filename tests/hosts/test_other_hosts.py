"""Codex and Gemini CLI, as far as that needs no client. tests/clients runs the real ones."""

import json

import pytest

from tests.clients.steps import hook_problems
from tests.sandbox import ASK_CHANGELOG, write
from tests.setup.steps import say, shared_skill


@pytest.mark.parametrize("host", ["codex", "gemini"])
def test_the_default_host(box, host):
    def default():
        return json.loads(box.sm("status", "--json").stdout)["host"]

    assert default() == "claude"
    box.init("--host", host)
    assert default() == host
    box.init()
    assert default() == "claude"


@pytest.mark.parametrize(
    ("host", "name", "content"),
    [
        ("codex", "config.toml", "[unclosed"),
        ("codex", "config.toml", b"a = 'caf\xe9'"),
        (
            "codex",
            "config.toml",
            'projects = 1\nhooks = []\nplugins = {"a\\u0000" = 1}\nskills.config = [1, {path = "\\u0000"}]',
        ),
        ("gemini", "trustedFolders.json", '{"\\u0000": 1, "/": []}'),
        ("gemini", "extensions/extension-enablement.json", "[1"),
        ("gemini", "extensions/a/.gemini-extension-install.json", '{"type": "link", "source": "\\u0000"}'),
    ],
)
def test_a_bad_file_of_the_hosts_stops_nothing(box, host, name, content):
    write(box.home / f".{host}" / name, content)
    shared_skill(box)

    assert say(box.init("--host", host), host, ASK_CHANGELOG).skill == "changelog"
    assert hook_problems(box, host)


def test_a_skill_that_becomes_explicit_only_is_no_longer_named(box):
    shared_skill(box)
    assert say(box.init("--host", "codex"), "codex", ASK_CHANGELOG).skill == "changelog"

    write(box.home / ".agents/skills/changelog/agents/openai.yaml", "policy: {allow_implicit_invocation: false}")

    assert say(box, "codex", ASK_CHANGELOG).skill is None
    assert "type $changelog to run it" in say(box, "codex", "$sm the release notes").notice


def test_doctor_knows_when_gemini_runs_no_hook(box):
    settings = box.init("--host", "gemini").home / ".gemini/settings.json"
    assert "no record of trusting" in hook_problems(box, "gemini")[0]
    assert "no record of trusting" in box.sm("status").stdout

    switches = {"security": {"folderTrust": {"enabled": False}}, "hooksConfig": {"enabled": False}}
    write(settings, json.loads(settings.read_text()) | switches)
    assert hook_problems(box, "gemini") == ["hooksConfig turns the hook off"]
    write(box.project / ".gemini/settings.json", {"hooksConfig": {"enabled": True}})
    assert hook_problems(box, "gemini") == []


def test_a_printed_command_names_its_host_unless_that_is_the_default(box):
    def remedy():
        findings = json.loads(box.sm("doctor", "--host", "claude", "--json", status=1).stdout)["findings"]
        return next(finding["remedy"] for finding in findings if "not installed" in finding["problem"])

    assert remedy().endswith(" init")
    box.init("--host", "codex").sm("off", "--host", "claude")

    assert remedy().endswith(" init --host claude")
    assert json.loads(box.sm("status", "--json").stdout)["host"] == "codex"


def test_status_goes_on_past_a_malformed_settings_file(box):
    write(box.config / "settings.json", "{oops")

    assert f"Warning: {box.config}/settings.json is not valid JSON" in box.sm("status").stdout


def test_doctor_names_another_hosts_dead_hook(box):
    hooks = box.two_skills().init().init("--host", "codex").home / ".codex/hooks.json"
    write(hooks, hooks.read_text().replace("/bin/python", "/gone/bin/python"))

    [finding] = json.loads(box.sm("doctor", "--json").stdout)["findings"]

    assert finding["problem"].startswith("the hook in Codex points at")
    assert finding["remedy"].endswith(" init --host codex")


def test_an_installed_package_belongs_to_its_host(box):
    source = box.skill("kites", "Design and fly box kites.", root=box.home / "source").parent
    for host in ("codex", "gemini"):
        box.sm("install", source, "--force", "--host", host)
    assert "Add --host codex" in box.sm("remove", "kites", status=1).stderr
    assert "sm update --host gemini" in box.sm("update").stderr

    box.sm("remove", "kites", "--host", "gemini")

    assert [(box.home / own / "skills/kites").exists() for own in (".agents", ".gemini")] == [True, False]
    box.config.mkdir(exist_ok=True)
    (box.config / "skills").symlink_to(box.home / ".agents/skills")
    assert box.sm("install", source, "--force").stdout.startswith("Already installed")
