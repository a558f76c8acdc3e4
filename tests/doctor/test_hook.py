"""If the hook cannot run, `sm doctor` and `sm status` say why."""

import base64
import json
import os
import plistlib
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import router
from router.doctor import layers
from router.doctor.host_settings import obstacles
from router.hosts import agent_named
from router.system.paths import relpath
from tests.portability import needs_posix
from tests.sandbox import ASK_SQL, SM, write

HOOKS_OFF, HOOKS_ON = "[features]\nhooks = false\n", "[features]\nhooks = true\n"
DISABLED, ENABLED = {"hooksConfig": {"enabled": False}}, {"hooksConfig": {"enabled": True}}
MANAGED, DROP_IN = "managed/managed-settings.json", "managed/managed-settings.d"
REMOTE = ".claude/remote-settings.json"
ONLY_MANAGED = {"allowManagedHooksOnly": True}
PLUGINS_ONLY = "strictPluginOnlyCustomization"

# Files under the home, and the one that is to blame.
CLAUDE_POLICIES = {
    "only managed hooks": ({MANAGED: ONLY_MANAGED}, MANAGED),
    "saved on Windows": ({MANAGED: json.dumps(ONLY_MANAGED).encode("utf-8-sig")}, MANAGED),
    "all plugins only": ({MANAGED: {PLUGINS_ONLY: True}}, MANAGED),
    "skills plugins only": ({MANAGED: {PLUGINS_ONLY: ["skills"]}}, MANAGED),
    "other things plugins only": ({MANAGED: {PLUGINS_ONLY: ["mcp", "agents"]}}, None),
    "lists add up": ({MANAGED: {PLUGINS_ONLY: ["hooks"]}, f"{DROP_IN}/1.json": {PLUGINS_ONLY: ["mcp"]}}, MANAGED),
    "a drop-in alone": ({f"{DROP_IN}/1.json": {"disableAllHooks": True}}, f"{DROP_IN}/1.json"),
    "a drop-in lifts it": ({MANAGED: ONLY_MANAGED, f"{DROP_IN}/1.json": {"allowManagedHooksOnly": False}}, None),
    "the user cannot lift it": (
        {MANAGED: {"disableAllHooks": True}, ".claude/settings.json": {"disableAllHooks": False}},
        MANAGED,
    ),
    "no lock outside managed settings": ({".claude/settings.json": ONLY_MANAGED | {PLUGINS_ONLY: True}}, None),
    "from the server": ({REMOTE: ONLY_MANAGED}, REMOTE),
    "the server's stand alone": ({REMOTE: {"model": "opus"}, MANAGED: ONLY_MANAGED}, None),
    "unless they merge": ({REMOTE: {"managedSourcesBehavior": "merge"}, MANAGED: ONLY_MANAGED}, MANAGED),
}


def blamed(box, host):
    found = obstacles(agent_named(host, str(box.project)))
    return [(relpath(finding.path, str(box.home)), finding.is_error) for finding in found]


def hook_findings(box, status):
    report = json.loads(box.sm("doctor", "--json", status=status).stdout)
    return [finding for finding in report["findings"] if finding["kind"] == "hook"]


def with_own_etc(box):
    """From here on, `sm` sees the returned folder as /etc."""
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    etc = box.home / "etc"
    etc.mkdir(mode=0o755)
    box.command = ["unshare", "-rm", "sh", "-c", 'mount --bind "$0" /etc && exec "$@"', etc, SM]
    return etc


@pytest.mark.parametrize("policy", CLAUDE_POLICIES)
def test_claude_codes_managed_settings(box, monkeypatch, policy):
    files, culprit = CLAUDE_POLICIES[policy]
    monkeypatch.setenv("CLAUDE_CODE_MANAGED_SETTINGS_PATH", str(box.home / "managed"))
    for path, content in files.items():
        write(box.home / path, content)

    assert blamed(box, "claude") == ([(culprit, True)] if culprit else [])


def test_doctor_and_status_both_name_the_setting_and_its_file(box):
    managed = write(box.two_skills().init().home / MANAGED, ONLY_MANAGED)
    box.env |= {"CLAUDE_CODE_MANAGED_SETTINGS_PATH": str(managed.parent), "CLAUDE_CODE_SAFE_MODE": "1"}

    lock, mode = hook_findings(box, status=1)
    shown = box.sm("status").stdout

    assert (lock["path"], lock["remedy"]) == (str(managed), "Ask your administrator to change that setting.")
    assert mode["problem"].startswith("CLAUDE_CODE_SAFE_MODE is set in the environment")
    assert f"Warning: {lock['problem']} ({managed})" in shown and "(it cannot run; see below)" in shown
    assert json.loads(box.sm("status", "--json").stdout)["hook_runs"] is False


def test_profiles_from_device_management(box, monkeypatch):
    monkeypatch.setattr(layers, "MANAGED_PREFERENCES", str(box.home / "profiles"))
    requirements = {"requirements_toml_base64": base64.b64encode(b"allow_managed_hooks_only = true").decode()}
    write(box.home / "profiles/com.anthropic.claudecode.plist", plistlib.dumps(ONLY_MANAGED))
    write(box.home / "profiles/com.openai.codex.plist", plistlib.dumps(requirements, fmt=plistlib.FMT_BINARY))

    assert blamed(box, "claude") == [("profiles/com.anthropic.claudecode.plist", True)]
    assert blamed(box, "codex") == [("profiles/com.openai.codex.plist", True)]


def test_codexs_own_layers(box, monkeypatch):
    monkeypatch.delenv("CODEX_HOME", raising=False)
    user, project = box.home / ".codex/config.toml", box.project / ".codex/config.toml"
    trust = f'[projects."{box.project}"]\ntrust_level = "trusted"\n'

    write(project, HOOKS_OFF)
    write(user, "allow_managed_hooks_only = true\n")  # It counts only among the requirements.
    assert blamed(box, "codex") == []
    write(user, trust + HOOKS_ON)
    assert blamed(box, "codex") == [("project/.codex/config.toml", True)]
    write(user, trust + "[features]\ncodex_hooks = false\n")
    write(project, HOOKS_ON)
    assert blamed(box, "codex") == []
    project.unlink()
    assert blamed(box, "codex") == [(".codex/config.toml", True)]
    user.unlink()
    write(box.home / ".codex/review.config.toml", HOOKS_OFF)
    assert blamed(box, "codex") == [(".codex/review.config.toml", False)]


def test_codexs_system_layers(box):
    system = with_own_etc(box.init("--host", "codex")) / "codex"

    def stopped_by():
        found = hook_findings(box, status=1)  # The hook also waits for its review.
        return [(f["path"], f["problem"].split()[0]) for f in found if f["path"].startswith("/etc/")]

    write(system / "config.toml", HOOKS_OFF)
    assert stopped_by() == [("/etc/codex/config.toml", "features.hooks")]
    write(box.home / ".codex/config.toml", HOOKS_ON)
    assert stopped_by() == []
    write(system / "managed_config.toml", HOOKS_OFF)
    assert stopped_by() == [("/etc/codex/managed_config.toml", "features.hooks")]
    write(system / "requirements.toml", f"allow_managed_hooks_only = true\n{HOOKS_OFF}")
    assert stopped_by() == [
        ("/etc/codex/requirements.toml", "allow_managed_hooks_only"),
        ("/etc/codex/requirements.toml", "features.hooks"),
    ]


@needs_posix("a user named root")
def test_geminis_system_layers(box):
    if os.getuid():
        pytest.skip("Gemini CLI takes system settings only from files of root's")
    system = with_own_etc(box.init("--host", "gemini")) / "gemini-cli"
    box.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"

    write(system / "system-defaults.json", DISABLED)
    assert [f["path"] for f in hook_findings(box, status=1)] == ["/etc/gemini-cli/system-defaults.json"]
    write(box.project / ".gemini/settings.json", ENABLED)
    assert hook_findings(box, status=0) == []
    write(system / "settings.json", f"// Ours\n{json.dumps(DISABLED)}")
    assert [f["path"] for f in hook_findings(box, status=1)] == ["/etc/gemini-cli/settings.json"]


@pytest.mark.parametrize("variable", ["GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"])
@needs_posix("permission bits")
def test_a_system_file_that_gemini_would_skip_is_a_warning(box, monkeypatch, variable):
    policy = write(box.home / "policy.json", DISABLED)
    policy.chmod(0o666)
    monkeypatch.setenv(variable, str(policy))

    assert blamed(box, "gemini") == [("policy.json", False)]


def test_the_hook_is_run_so_that_a_broken_environment_shows(box):
    """The hook ignores PYTHONPATH, so it lacks what `sm` finds only there."""
    copy = shutil.copytree(Path(router.__file__).parent, box.home / "copy/router")
    write(box.home / "extra/only_here.py", "")
    with (copy / "text.py").open("a") as module:
        module.write("import only_here\n")
    box.command = [sys.executable, "-m", "router"]
    box.env["PYTHONPATH"] = os.pathsep.join([str(copy.parent), str(box.home / "extra")])
    box.two_skills().init()

    [finding] = hook_findings(box, status=1)

    assert finding["problem"].startswith("the hook fails when it is run")
    assert finding["problem"] in box.sm("status").stdout
    assert box.log() == ""
    assert box.say(ASK_SQL).raw == {}


def test_a_command_from_a_projects_file_is_never_run(box):
    command = f"touch ~/ran # {box.two_skills().init().hook_command()}"
    hooks = {"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": command}]}]}}
    write(box.project / ".claude/settings.json", hooks)

    assert "the hook is not the one that this installation would register" in box.sm("doctor").stdout
    assert not (box.home / "ran").exists()


def test_recent_failures_are_reported_and_old_ones_are_not(box):
    long_ago = time.time() - 3 * 86_400
    os.utime(box.two_skills().init().config / "settings.json", (long_ago, long_ago))
    old, now = (time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(at)) for at in (long_ago + 60, time.time()))
    write(box.data / "hook.log", f"{old} KeyError (main.py:9)\n{now} a notice, which is no failure\n")
    assert hook_findings(box, status=0) == []

    box.run_hook(b"{half an event")

    [finding] = hook_findings(box, status=0)
    assert finding["problem"].startswith('1 failure in the last 24 hours, most recently "UserError')
