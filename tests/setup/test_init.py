"""`sm init`, and the other commands that are not about matching."""

import json

import pytest

from router import __version__
from tests.portability import needs_posix
from tests.sandbox import ASK_CHANGELOG, Sandbox, write

NEIGHBOUR = {"type": "command", "command": "echo neighbour"}
SETTINGS = {"env": {"COLOR": "téal"}, "hooks": {"UserPromptSubmit": [{"hooks": [NEIGHBOUR]}], "Stop": []}}


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def prompt_hooks(box):
    groups = json.loads((box.config / "settings.json").read_bytes())["hooks"]["UserPromptSubmit"]
    return [hook for group in groups for hook in group["hooks"]]


@pytest.mark.parametrize("notes", [b"# Mine\n", b"no final newline", b"\xef\xbb\xbfCRLF\r\n\r\n", b"caf\xe9\n"])
def test_install_and_uninstall_keep_what_is_not_ours(box, notes):
    settings = write(box.config / "settings.json", json.dumps(SETTINGS).encode("utf-8-sig"))
    memory = write(box.config / "CLAUDE.md", notes)

    said = box.two_skills().sm("init").stdout
    assert all(part in said for part in (str(settings), str(memory), "sm.md", "Found 2 skills"))
    assert prompt_hooks(box)[0] == NEIGHBOUR
    assert memory.read_bytes().startswith(notes)

    box.sm("init", "--uninstall")
    assert json.loads(settings.read_bytes()) == SETTINGS
    assert memory.read_bytes() == notes
    assert not (box.config / "commands/sm.md").exists()


def test_what_the_user_wrote_inside_the_block_outlasts_it(box):
    memory = box.init().config / "CLAUDE.md"
    write(memory, memory.read_text().replace("routing: on\n", "routing: on\nPrefer the team's skills.\n"))

    box.init("--uninstall")

    assert memory.read_text() == "Prefer the team's skills.\n"


def test_a_second_run_changes_nothing_and_keeps_routing_off(box):
    box.init().sm("off")
    before = files(box.config)

    assert "nothing to change" in box.sm("init").stdout
    assert files(box.config) == before


def test_entries_of_another_environment_are_replaced_by_one(box):
    ours = box.init().hook_command()
    stale = {"type": "command", "command": ours.replace("/bin/python", "/old/bin/python")}
    write(box.config / "settings.json", {"hooks": {"UserPromptSubmit": [{"hooks": [stale, NEIGHBOUR, stale]}]}})

    box.init()

    assert [hook["command"] for hook in prompt_hooks(box)] == ["echo neighbour", ours]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("settings.json", json.dumps(SETTINGS)[:-1]),
        ("settings.json", '{"a": 1, // note\n}'),
        ("settings.json", "[]"),
        ("settings.json", '{"n": 1e400}'),
        ("settings.json", '{"hooks": {"UserPromptSubmit": {}}}'),
        ("settings.json", b'{"a": "caf\xe9"}'),
        ("CLAUDE.md", "<!-- skill-matcher:start -->\nand the rest of my notes\n"),
        ("CLAUDE.md", "notes".encode("utf-16")),
        ("commands/sm.md", "My own command."),
        ("skills/sm/SKILL.md", "My own skill."),
    ],
)
def test_what_cannot_be_edited_safely_stops_everything(box, name, content):
    path = write(box.config / name, content)
    before = files(box.home)

    assert str(path) in box.sm("init", status=1).stderr
    assert files(box.home) == before


def test_links_and_permissions_survive(box):
    real = write(box.home / "dotfiles/settings.json", SETTINGS)
    real.chmod(0o640)
    box.config.mkdir()
    (box.config / "settings.json").symlink_to(real)

    box.init()

    assert (box.config / "settings.json").is_symlink()
    assert "skill-matcher" in real.read_text()
    assert (real.stat().st_mode & 0o777, box.data.stat().st_mode & 0o777) == (0o640, 0o700)


def test_a_dry_run_writes_nothing(box):
    before = files(box.two_skills().home)

    assert "Would write the hooks" in box.sm("init", "--dry-run").stdout
    assert files(box.home) == before
    assert not box.data.exists()


def test_a_project_install_leaves_the_users_files_alone(box):
    before = files(box.two_skills().config)

    assert box.init("--project").say(ASK_CHANGELOG).skill == "changelog"
    box.say("/sm off")

    assert "routing: off" in (box.project / ".claude/rules/skill-matcher.md").read_text()
    assert files(box.config) == before


def test_purge_deletes_our_data_and_only_ours(box):
    box.two_skills().init().say("/changelog")
    box.init("--uninstall")
    assert (box.data / "history.json").exists()
    foreign = write(box.data / "cache/not-ours.txt", "keep")

    box.init("--uninstall", "--purge")
    assert list(files(box.data)) == [foreign]

    foreign.unlink()
    box.init("--uninstall", "--purge")
    assert not box.data.exists()


@needs_posix("a name that Windows reserves")
def test_a_home_with_awkward_characters(box):
    home = box.home / "my home's $HOME 100% #1?"
    home.mkdir()

    assert Sandbox(home).two_skills().init().say(ASK_CHANGELOG).skill == "changelog"


def test_what_would_stop_routing_is_said(box):
    write(box.config / "settings.json", {"disableAllHooks": True})
    broken = write(box.config / "skills/broken/SKILL.md", '---\ndescription: "a" b\n---\n')

    assert "disableAllHooks" in box.sm("init").stdout
    assert f"{broken}: the frontmatter is not valid YAML" in box.sm("status").stdout


def test_off_stays_off_in_a_new_project_install(box):
    box.sm("off")

    assert "Routing is off" in box.sm("init", "--project").stdout


def test_status_and_version(box):
    assert "not installed" in box.two_skills().sm("status").stdout
    box.init().sm("off")

    status = json.loads(box.sm("status", "--json").stdout)

    assert (status["routing"], status["skills"]) == ("off", 2)
    assert status["hook_files"] == [str(box.config / "settings.json")]
    assert __version__ in box.sm("--version").stdout


@pytest.mark.parametrize("arguments", [["init", "--purge"], ["match"], ["match", "x", "--batch"], ["nonsense"]])
def test_wrong_usage_exits_2(box, arguments):
    assert "Usage" in box.sm(*arguments, status=2).stderr
