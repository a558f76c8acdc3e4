"""Setting up Codex and Gemini CLI, and several hosts side by side."""

import json

import pytest

from router.storage.jsonc import without_comments
from tests.clients.steps import contents
from tests.sandbox import ASK_CHANGELOG, write
from tests.setup.steps import HOOKS, say, shared_skill

THEIRS = '{ "hooks": [{"type": "command", "command": "echo // not a comment"}] }'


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


def test_off_holds_inside_and_outside_a_project_that_has_its_own_block(box):
    box.two_skills().init().init("--project")
    flag = box.project / ".claude/rules/skill-matcher.md"
    fresh, elsewhere = flag.read_bytes(), box.home

    def states():
        return [
            json.loads(box.sm("status", "--json", cwd=cwd).stdout)["routing"] for cwd in (box.project, elsewhere)
        ]

    for typed_in, resumed_in in ((box.project, elsewhere), (elsewhere, box.project)):
        box.sm("off", cwd=typed_in)
        assert (states(), box.say(ASK_CHANGELOG).skill) == (["off", "off"], None)
        box.sm("on", cwd=resumed_in)
        assert states() == ["on", "on"]
    assert flag.read_bytes() == fresh

    write(flag, fresh.replace(b"routing: on", b"routing: off"))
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
