"""Init then uninstall gives back the same bytes, or init refuses."""

import json
import os

import pytest

from router.hosts import agent_named, block
from router.setup.hook_file import is_set_up
from router.setup.hosts import setup_of
from tests.portability import IS_WINDOWS
from tests.sandbox import write
from tests.setup.steps import HOOKS, refusal, run, tree

MEMORY = {"claude": ".claude/CLAUDE.md", "codex": ".codex/AGENTS.md", "gemini": ".gemini/GEMINI.md"}
PROJECT_HOOKS = {
    "claude": ".claude/settings.local.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
}
EXAMPLE = "<!-- skill-matcher:start -->\nskill-matcher routing: off\n<!-- skill-matcher:end -->\n"
SETTINGS = [
    "",
    "\n",
    " \r\n\t",
    "{}",
    "{}\n",
    "{ }",
    "{\n}\n",
    "\n{\r\n\r\n}\r\n\r\n",
    '{"hooks":{}}',
    '{\n  "hooks": {\n  },\n  "a": 1\n}\n',
    '{"hooks": {"EVENT": []}}',
    '{"hooks": {"EVENT": [ ], "SessionStart": [\n\t], "Stop": []}}',
    '{"hooks": {"EVENT": [{"hooks": []}]}}',
    '{\r\n\t"a": "téal",\r\n\t"b": [1.0, 1e3]\r\n}',
    '{"a": 1, "a": 2}',
    '{"hooks": {"Stop": []}, "hooks": {}}',
    '{ "a" : "\\ud83d" , "b":{ } }',
]
NOTES = [
    "",
    "\n",
    "  ",
    "\ufeff",
    "no final newline",
    "two\n\n",
    "\ufeffCRLF\r\n",
    "CRLF\r\nno final newline",
    "mixed\r\nendings\n",
    "only CR\r",
    f"```markdown\n{EXAMPLE}```\n",
    f"~~~~\n~~~\n{EXAMPLE}~~~~",
    f"- ```\n  {EXAMPLE}  ```\n",
    "".join(f"    {line}\n" for line in EXAMPLE.splitlines()),
    "```sh\na fence that is never closed\n",
]
every_host = pytest.mark.parametrize("host", HOOKS)


def assert_round_trip(box, host, *options):
    before = tree(box.home)
    run("init", "--host", host, *options)
    assert is_set_up(setup_of(agent_named(host)))
    assert block.blocks(agent_named(host)) and block.is_on(agent_named(host))
    assert "nothing to change" in run("init", "--host", host, *options)
    run("off", "--host", host)
    assert not block.is_on(agent_named(host))
    run("init", "--host", host, "--uninstall", *options)
    assert tree(box.home) == before


@every_host
@pytest.mark.parametrize("text", SETTINGS)
def test_settings(here, host, text):
    file, event = HOOKS[host]
    write(here.home / file, text.replace("EVENT", event))
    write(here.project / PROJECT_HOOKS[host], text.replace("EVENT", event))

    assert_round_trip(here, host)
    assert_round_trip(here, host, "--project")


@every_host
@pytest.mark.parametrize("text", NOTES)
def test_memory_files(here, host, text):
    write(here.home / MEMORY[host], text)

    assert block.is_on(agent_named(host))
    assert_round_trip(here, host)


@pytest.mark.parametrize("text", ["\ufeff", "\ufeff{}", '\ufeff{"a": 1}\r\n'])
def test_a_byte_order_mark_stays_where_the_host_reads_it_and_is_refused_elsewhere(here, text):
    for file, _ in HOOKS.values():
        write(here.home / file, text)

    assert_round_trip(here, "claude")
    for host in ("codex", "gemini"):
        assert "byte order mark" in refusal("init", "--host", host)


@every_host
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
def test_other_encodings_are_refused(here, host, encoding):
    for name in (HOOKS[host][0], MEMORY[host]):
        path = write(here.home / name, "{}\n".encode(encoding))
        before = tree(here.home)

        assert f"{path} is not UTF-8" in refusal("init", "--host", host)
        assert tree(here.home) == before and not here.data.exists()
        path.unlink()


@every_host
@pytest.mark.parametrize(
    "folders", [[], ["."], ["commands", "skills", "rules"], ["commands/skill", "skills/sm/agents"]]
)
def test_only_the_folders_that_we_made_go(here, host, folders):
    for folder in folders:
        for top in (here.home, here.project):
            (top / f".{host}" / folder).mkdir(parents=True)

    assert_round_trip(here, host, "--discover")
    assert_round_trip(here, host, "--discover", "--project")


@every_host
@pytest.mark.parametrize("kind", ["link", "dangling link", "hard link", "owner", "mode"])
def test_a_file_stays_the_same_file(here, host, kind):
    if kind == "owner" and (IS_WINDOWS or os.geteuid()):
        pytest.skip("only root can give a file away")
    twins = {}
    for name in (HOOKS[host][0], MEMORY[host]):
        path = here.home / name
        twins[path] = twin = write(here.home / "dotfiles" / path.name, "{}")
        path.parent.mkdir(exist_ok=True)
        if kind == "hard link":
            path.hardlink_to(twin)
        else:
            path.symlink_to(twin)
        if kind == "dangling link":
            twin.unlink()
        if kind == "owner":
            os.chown(twin, 1234, 5678)
        if kind == "mode":
            twin.chmod(0o664)
    assert_round_trip(here, host)

    run("init", "--host", host)
    assert all(path.samefile(twin) and "skill-matcher" in twin.read_text() for path, twin in twins.items())


@every_host
@pytest.mark.parametrize("kind", ["read-only", "pipe", "folder", "huge"])
def test_a_file_that_cannot_be_edited_is_refused(here, host, kind):
    for name in (HOOKS[host][0], MEMORY[host]):
        path = write(here.home / name, " " * 5_000_000 if kind == "huge" else "{}")
        path.chmod(0o444 if kind == "read-only" else 0o644)
        if kind in ("pipe", "folder"):
            path.unlink()
            (os.mkfifo if kind == "pipe" else os.mkdir)(path)
        before = tree(here.home)

        assert f"{path} cannot be" in refusal("init", "--host", host)
        assert tree(here.home) == before
        path.chmod(0o700)
        (os.rmdir if kind == "folder" else os.remove)(path)


@every_host
@pytest.mark.parametrize(
    ("notes", "above", "below", "expected"),
    [
        ("a\n", "", "b\n", "a\nb\n"),
        ("a", "", "b\n", "a\nb\n"),
        ("a\r\n", "top\r\n", "", "top\r\na\r\n"),
        (None, "top\n", "", "top\n"),
        (None, "", "b", "b"),
    ],
)
def test_edits_made_in_between_stay(here, host, notes, above, below, expected):
    memory = here.home / MEMORY[host]
    settings = write(here.home / HOOKS[host][0], '{"hooks": {"SessionStart": []}, "a": 1}')
    if notes:
        write(memory, notes)
    run("init", "--host", host)
    write(memory, above.encode() + memory.read_bytes() + below.encode())
    write(settings, settings.read_text().replace('"a": 1', '"a": 2, "b": 3'))
    theirs = write(here.home / f".{host}/skills/theirs/SKILL.md", "Mine.")

    run("init", "--host", host, "--uninstall")

    assert memory.read_bytes() == expected.encode()
    assert settings.read_text() == '{"hooks": {"SessionStart": []}, "a": 2, "b": 3}'
    assert theirs.exists()


def test_settings_that_the_host_has_reformatted_keep_their_value(here):
    settings = write(here.config / "settings.json", '{"hooks": {}}')
    run("init")
    write(settings, json.dumps({**json.loads(settings.read_text()), "model": "x"}, indent=4, sort_keys=True))

    run("init", "--uninstall")

    assert json.loads(settings.read_text()) == {"hooks": {}, "model": "x"}


@pytest.mark.parametrize("options", [[], ["--project"], ["--host", "codex"]])
def test_off_before_any_init_leaves_nothing_behind(here, options):
    before = tree(here.home)
    run("off")
    run("init", *options)

    run("init", "--uninstall", "--purge", *options)

    assert tree(here.home) == before and not here.data.exists()


def test_the_record_holds_nothing_of_the_settings_and_its_damage_does_not_stop_off(here):
    write(here.config / "settings.json", {"env": {"KEY": "zanzibar"}})
    run("init")
    record = here.data / "installations.json"
    assert "zanzibar" not in record.read_text()

    write(record, "{oops")
    run("off")

    assert not block.is_on(agent_named("claude"))
    assert str(record) in refusal("init", "--uninstall")
    record.unlink()
    run("init", "--uninstall")
    assert [path.name for path in here.config.iterdir()] == ["settings.json"]
