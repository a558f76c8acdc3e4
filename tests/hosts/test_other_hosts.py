"""Setting up Codex and Gemini CLI, as far as that needs no client. tests/clients runs the real ones."""

import json
import subprocess

import pytest

from router.storage.jsonc import without_comments
from tests.clients.steps import contents, hook_problems
from tests.sandbox import ASK_CHANGELOG, CHANGELOG, Reply, write

HOOKS = {
    "claude": (".claude/settings.json", "UserPromptSubmit"),
    "codex": (".codex/hooks.json", "UserPromptSubmit"),
    "gemini": (".gemini/settings.json", "BeforeAgent"),
}
THEIRS = '{ "hooks": [{"type": "command", "command": "echo // not a comment"}] }'


def say(box, host, prompt):
    """Runs the command that is registered with that host."""
    file, event = HOOKS[host]
    groups = json.loads(without_comments((box.home / file).read_text()))["hooks"][event]
    payload = json.dumps(box.payload(event=event, prompt=prompt))
    command = groups[-1]["hooks"][0]["command"]
    done = subprocess.run(command, shell=True, input=payload, env=box.env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return Reply(done.stdout)


def shared_skill(box):
    box.skill("changelog", CHANGELOG)
    box.skill("changelog", CHANGELOG, root=box.home / ".agents/skills")


@pytest.mark.parametrize(
    "text",
    [
        '// Mine\n{\n    "ui": {"theme": "téal"} // dark\n}\n/* end */',
        '{\r\n\t/* "hooks": {} */\r\n\t"url": "http://a/*b*/"\r\n}\r\n',
        "{\n  // Nothing yet.\n}\n",
        '{"a":1.50,"b":"\\u00e9"}',
        f'{{"hooks": {{ // Mine\n "BeforeAgent" /* x */ : [\n  {THEIRS} // first\n ] , "Other": []}}, "z": 1}}',
    ],
)
def test_settings_survive_byte_for_byte(box, text):
    settings = write(box.home / ".gemini/settings.json", text)
    shared_skill(box)

    box.init("--host", "gemini").init("--host", "gemini", "--discover")
    assert say(box, "gemini", ASK_CHANGELOG).skill == "changelog"
    remaining = iter(settings.read_bytes())
    assert all(byte in remaining for byte in text.encode()), "something was changed, not only added"

    box.init("--host", "gemini", "--uninstall")
    assert settings.read_bytes() == text.encode()


def test_what_the_user_adds_after_the_hooks_stays(box):
    settings = write(box.home / ".gemini/settings.json", '{"a": 1 // one\n}')
    box.init("--host", "gemini")
    write(settings, settings.read_text().rstrip().removesuffix("}") + ', "b": 2 /* two */}')

    box.init("--host", "gemini", "--uninstall")

    assert json.loads(without_comments(text := settings.read_text())) == {"a": 1, "b": 2}
    assert "// one" in text and "/* two */" in text


@pytest.mark.parametrize("scope", [[], ["--project"]])
@pytest.mark.parametrize("host", ["codex", "gemini"])
def test_uninstalling_leaves_no_file(box, host, scope):
    box.init("--host", host, "--discover", *scope)
    assert "nothing to change" in box.sm("init", "--host", host, *scope).stdout

    box.init("--host", host, "--uninstall", "--purge", *scope)

    assert contents(box.home) == {}


def test_init_mentions_the_other_hosts_that_it_sees(box):
    box.env["PATH"] = str(box.home)
    assert "--host" not in box.sm("init").stdout
    (box.home / ".codex").mkdir()
    write(box.home / "gemini", "").chmod(0o755)
    box.sm("off", "--host", "gemini")

    said = box.sm("init").stdout
    assert "sm init --host codex" in said and "sm init --host gemini" in said
    assert "--host codex" not in box.init("--host", "codex").sm("init").stdout
    assert "still installed in Codex" in (said := box.sm("init", "--uninstall").stdout)
    assert "Gemini" not in said


def test_one_lesson_and_one_switch_serve_every_host(box):
    odd = "polish the zeppelin lanterns for the regatta"
    shared_skill(box)
    box.init().init("--host", "codex").sm("teach", "changelog", odd)
    box.sm("off")
    assert "Routing is off" in box.sm("init", "--host", "gemini").stdout
    assert [say(box, host, odd).skill for host in HOOKS] == [None] * 3

    say(box, "codex", "$sm on")

    assert [say(box, host, odd).skill for host in HOOKS] == ["changelog"] * 3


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
        ("codex", "hooks.json", "{ // Codex takes no comments\n}"),
        ("codex", "hooks.json", '{"hooks": []}'),
        ("codex", "skills/sm/SKILL.md", "My own skill."),
        ("codex", "../.agents/skills/sm/SKILL.md", "My own skill."),
        ("gemini", "settings.json", '{"a": 1,}'),
        ("gemini", "settings.json", '{"a": 1 /* unclosed }'),
        ("gemini", "settings.json", b'{"a": "caf\xe9"}'),
        ("gemini", "commands/sm.toml", 'prompt = "Mine"'),
    ],
)
def test_what_cannot_be_edited_safely_stops_everything(box, host, name, content):
    path = write((box.home / f".{host}" / name).resolve(), content)

    assert str(path) in box.sm("init", "--host", host, status=1).stderr
    assert list(contents(box.home)) == [path]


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


def test_off_holds_inside_and_outside_a_project_that_has_its_own_block(box):
    box.two_skills().init().init("--project")
    committed, elsewhere = (box.project / "CLAUDE.md").read_bytes(), box.home

    def states():
        return [
            json.loads(box.sm("status", "--json", cwd=cwd).stdout)["routing"] for cwd in (box.project, elsewhere)
        ]

    for typed_in, resumed_in in ((box.project, elsewhere), (elsewhere, box.project)):
        box.sm("off", cwd=typed_in)
        assert (states(), box.say(ASK_CHANGELOG).skill) == (["off", "off"], None)
        box.sm("on", cwd=resumed_in)
        assert states() == ["on", "on"]
    assert (box.project / "CLAUDE.md").read_bytes() == committed

    write(box.project / "CLAUDE.md", committed.replace(b"routing: on", b"routing: off"))
    assert states() == ["off", "on"]


def test_one_host_turned_off_by_hand_does_not_start_the_next_one_off(box):
    memory = box.init().init("--host", "codex").home / ".codex/AGENTS.md"
    write(memory, memory.read_text().replace("routing: on", "routing: off"))

    assert "Routing is off" not in box.sm("init", "--host", "gemini").stdout


def test_uninstalling_one_host_takes_nothing_from_another(box):
    shared_skill(box)
    (box.init().home / ".codex").mkdir()
    (box.home / ".codex/AGENTS.md").symlink_to(box.config / "CLAUDE.md")
    box.init("--host", "codex").init("--host", "gemini", "--project").sm("off")
    before = contents(box.home)

    assert box.sm("init", "--host", "codex", "--uninstall", "--purge", status=1).stderr.splitlines() == [
        "Error: --purge would delete data that is still in use. Nothing was changed.",
        "It is still installed in Claude Code: sm init --host claude --uninstall",
        "It is still installed in Gemini CLI: sm init --host gemini --project --uninstall",
    ]
    assert contents(box.home) == before

    box.init("--host", "codex", "--uninstall")
    assert say(box, "claude", ASK_CHANGELOG).skill is None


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
