"""The installed router inside Codex. The mock model reads whatever file a note names."""

import json
import shlex

import pytest

from tests.clients import trees
from tests.clients.codex import Exec, Screen, patch, shell
from tests.clients.conftest import need
from tests.clients.steps import (
    ASK_GIF,
    CHAT,
    GIFS,
    assert_the_models_replies_count,
    assert_used,
    contents,
    hinted_message,
    hook_problems,
    init_from_an_odd_place,
    offered,
    uses,
)
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, skill_text, write

pytestmark = pytest.mark.host

INIT = ("--host", "codex")
# Codex's own sandbox cannot be made everywhere, and the mock runs nothing but these tests' commands.
TOOLS = ("--sandbox", "danger-full-access")
THEIRS = {"hooks": [{"type": "command", "command": "true"}]}


@pytest.fixture
def box(odd_box):
    odd_box.config = odd_box.home / ".agents"
    return odd_box


def set_up(codex, *options):
    codex.box.two_skills().init(*INIT, *options)
    codex.trust_hooks()


def test_a_conversation_on_the_screen(codex, box, start):
    box.two_skills().init(*INIT)
    assert "review" in hook_problems(box, "codex")[0]
    screen = start(Screen, codex, *TOOLS)
    screen.trust_hooks()
    assert hook_problems(box, "codex") == []

    assert screen.say(CHAT).is_untouched
    task = screen.say(ASK_CHANGELOG)
    assert_used(task, "changelog")
    assert "Follow the steps for this task." in task.requests[-1]
    why = screen.say("$sm why").answer
    assert why.startswith("Last decision: changelog scores") and "intent: cosine" in why
    assert screen.say(ASK_CHANGELOG).is_untouched
    assert uses(box, "codex") == {"changelog": (1, 1, 0)}

    screen.say("/compact")
    assert_used(screen.say(ASK_CHANGELOG), "changelog")
    assert box.log() == ""


def test_the_controls(codex, box, start):
    set_up(codex)
    screen = start(Screen, codex, *TOOLS)

    status = screen.say("$sm ").answer
    assert status.startswith("Skill routing is on") and "$sm why" in status and "/sm" not in status
    assert "sql-tuning" in screen.say("$sm list").answer
    assert screen.say("$sm off").answer.startswith("Skill routing is off")
    assert screen.say(ASK_CHANGELOG).is_untouched
    forced = screen.say("$sm the indexes")
    assert forced.notices[0].startswith("Using skill: sql-tuning\n") and forced.invoked == ["sql-tuning"]
    assert screen.say("$sm on").answer.startswith("Skill routing is on")
    assert_used(screen.say(ASK_CHANGELOG), "changelog")


def test_a_conversation_under_exec(codex, box, start):
    set_up(codex)
    conversation = start(Exec, codex, *TOOLS)

    assert conversation.say(ASK_CHANGELOG).invoked == ["changelog"]
    assert conversation.say(CHAT).is_untouched
    assert conversation.say(ASK_CHANGELOG).is_untouched
    assert conversation.say("$sm the indexes").invoked == ["sql-tuning"]
    assert conversation.say("$sm off").requests == []
    assert uses(box, "codex") == {"changelog": (1, 1, 0), "sql-tuning": (1, 1, 0)}
    assert start(Exec, codex).say(ASK_SQL).is_untouched
    assert box.log() == ""


def test_hints_and_the_standing_protocol_need_someone_watching(codex, box, start):
    set_up(codex, "--discover")
    message = hinted_message(box)

    assert start(Exec, codex).say(message).is_untouched
    assert start(Exec, codex, "--ephemeral").say(message).is_untouched
    watched = start(Screen, codex, *TOOLS).say(message)

    assert (watched.notices, watched.invoked) == (["Hint: changelog — invoking"], ["changelog"])
    assert "find 'A PHRASE' --host codex" in watched.notes[0]


def test_files_and_invocations_are_read_from_the_transcript(codex, box, start):
    box.skill("gif-maker", GIFS)
    set_up(codex)
    write(box.project / "slow_queries.sql", "select 1;")
    screen = start(Screen, codex, *TOOLS)
    reading = shell(f"cd {shlex.quote(str(box.config / 'skills/gif-maker'))} && sed -n 1,200p SKILL.md")
    codex.script(shell("cat slow_queries.sql"), patch("*** Add File: indexes.txt\n+none"), reading)
    screen.say(CHAT)
    screen.say("$changelog for May")

    screen.say(ASK_SQL)

    line = next(line for line in screen.say("$sm why").answer.splitlines() if "recent files: " in line)
    assert "sql" in line and "index" in line
    assert uses(box, "codex") == {"gif-maker": (0, 0, 1), "changelog": (0, 0, 1), "sql-tuning": (1, 1, 0)}
    assert screen.say(ASK_GIF).is_untouched and screen.say(ASK_CHANGELOG).is_untouched


def test_doctor_and_codex_agree_on_trust(codex, box, start):
    hooks, config = codex.config / "hooks.json", codex.config / "config.toml"

    def runs():
        ours = [hook for hook in codex.hooks() if "skill-matcher" in hook["command"]]
        verdict = [hook["enabled"] and hook["trustStatus"] == "trusted" for hook in ours] == [True, True]
        assert verdict == (hook_problems(box, "codex") == [])
        return verdict

    box.two_skills().init(*INIT)
    assert not runs()
    assert start(Exec, codex).say(ASK_CHANGELOG).is_untouched
    codex.trust_hooks()
    box.init(*INIT)
    assert runs()

    as_written, reviewed = hooks.read_text(), config.read_text()
    for event in ("UserPromptSubmit", "SessionStart"):
        moved = json.loads(as_written)
        moved["hooks"][event].insert(0, THEIRS)
        write(hooks, moved)
        assert not runs()
    write(hooks, {"$schema": "any", **json.loads(as_written)})
    assert not runs()
    write(hooks, as_written)
    write(config, reviewed.replace("trusted_hash", "enabled = false\ntrusted_hash"))
    assert not runs()
    write(config, reviewed)
    assert "review" in box.sm("init", *INIT, "--discover").stdout
    assert not runs()

    box.init(*INIT, "--uninstall").init(*INIT, "--project")
    assert not runs()
    codex.trust_hooks()
    assert runs()
    write(config, config.read_text().replace('trust_level = "trusted"', 'trust_level = "untrusted"'))
    assert not runs()


def test_discovery_agrees_with_the_listing(codex, box, start):
    need("git")
    trees.git(box, "init")
    user, repository = box.config / "skills", box.project
    box.project = repository / "app"
    trees.skills(
        user, "plain", "both", "group/inner", "plain/within", ".hidden", "1/2/3/4/5/six", "1/2/3/4/5/6/seven"
    )
    trees.skills(user, "off-by-path", "off-by-name", "explicit", "other-product", "one-off")
    trees.skills(codex.config / "skills", "own")
    trees.skills(repository / ".agents/skills", "top", "both", "one-off")
    trees.skills(box.project / ".codex/skills", "near")
    trees.skills(box.project / "below/.agents/skills", "below")
    trees.skills(box.home / ".claude/skills", "claudes")
    trees.skills(box.home / "store", "linked", "file")
    (user / "linked").symlink_to(box.home / "store/linked")
    (user / "linked-file").mkdir()
    (user / "linked-file/SKILL.md").symlink_to(box.home / "store/file/SKILL.md")
    write(user / "folder/SKILL.md", skill_text("Named Otherwise", "Has a name of its own."))
    write(user / "marked/SKILL.md", "\ufeff" + skill_text("marked", "Opens with a byte order mark."))
    write(user / "long/SKILL.md", skill_text("n" * 65, "Has too long a name."))
    write(user / "bare/SKILL.md", "No frontmatter.")
    write(user / "explicit/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n")
    write(user / "other-product/agents/openai.yaml", "policy:\n  products: [chatgpt]\n")
    market = trees.marketplace(box.home / "market", kit={}, idle={}, moved={})
    for plugin in ("kit", "idle"):
        trees.skills(trees.manifest(market / plugin) / "skills", "tool")
    trees.skills(trees.manifest(market / "moved", skills="./extra") / "extra", "tool")
    trees.skills(market / "moved/skills", "usual")
    codex.run("plugin", "marketplace", "add", market)
    for plugin in ("kit", "idle", "moved"):
        codex.run("plugin", "add", f"{plugin}@market")
    config = codex.config / "config.toml"
    write(config, config.read_text().replace('idle@market"]\nenabled = true', 'idle@market"]\nenabled = false'))
    for rule in (
        f'path = "{user}/off-by-path/SKILL.md"',
        'name = "off-by-name"',
        f'path = "{repository}/.agents/skills/one-off/SKILL.md"',
    ):
        codex.configure(f"[[skills.config]]\n{rule}\nenabled = false")
    box.init(*INIT)

    start(Exec, codex).say(CHAT)

    listed, ours = codex.listing(), offered(box, "codex")
    assert ours.keys() == dict(listed).keys()
    assert set(ours.items()) <= set(listed)
    assert ours.keys() >= {"inner", "within", "six", "own", "top", "near", "kit:tool", "skill-creator"}
    assert ours["both"].startswith(str(repository))


def test_a_removed_installation_lets_the_prompt_through(codex, box, start):
    environment = init_from_an_odd_place(box.two_skills(), *INIT)
    codex.trust_hooks()
    assert start(Exec, codex, *TOOLS).say(ASK_CHANGELOG).invoked == ["changelog"]

    environment.unlink()

    assert start(Exec, codex).say(ASK_CHANGELOG).is_untouched
    assert start(Screen, codex).say(ASK_CHANGELOG).is_untouched
    assert "the hook could not start" in box.log()
    assert "which is missing" in hook_problems(box, "codex")[0]


def test_uninstalling_restores_the_files(codex, box, start):
    hooks = write(codex.config / "hooks.json", {"description": "Mine", "hooks": {"UserPromptSubmit": [THEIRS]}})
    memory = write(codex.config / "AGENTS.md", "Be brief.\n")
    before = contents(hooks, memory)
    set_up(codex, "--discover")

    box.init(*INIT, "--uninstall", "--purge")

    assert contents(hooks, memory) == before
    assert {folder.name for folder in (codex.config / "skills").glob("*")} <= {".system"}
    assert "skill-matcher" not in start(Exec, codex).say(ASK_CHANGELOG).requests[0]
    assert not box.data.exists()


def test_uninstalling_keeps_the_trust_in_a_later_hook(codex, box):
    box.init(*INIT)
    hooks = json.loads((codex.config / "hooks.json").read_text())
    hooks["hooks"]["UserPromptSubmit"].append(THEIRS)
    write(codex.config / "hooks.json", hooks)
    codex.trust_hooks()

    box.init(*INIT, "--uninstall")

    assert [(hook["command"], hook["trustStatus"]) for hook in codex.hooks()] == [("true", "trusted")]


def test_the_models_replies_count(codex, start):
    set_up(codex)

    assert_the_models_replies_count(codex, start(Screen, codex, *TOOLS))
