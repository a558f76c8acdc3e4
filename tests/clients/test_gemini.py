"""The installed router inside Gemini CLI. It is slow to start, so each conversation shows several things."""

import pytest

from tests.clients import trees
from tests.clients.conftest import need
from tests.clients.gemini import Printed, Screen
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
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, CHANGELOG, SQL_TUNING, skill_text, write

pytestmark = pytest.mark.host

INIT = ("--host", "gemini")
BUILT_IN = {"skill-creator", "antigravity-support"}


@pytest.fixture
def box(odd_box):
    odd_box.config = odd_box.home / ".agents"
    return odd_box


def test_a_conversation_on_the_screen(gemini, box, start):
    gemini.allow_skills()
    box.skill("gif-maker", GIFS)
    message = hinted_message(box.two_skills().init(*INIT, "--discover"))
    write(box.project / "slow_queries.sql", "select 1;")
    assert hook_problems(box, "gemini") == []
    screen = start(Screen, gemini)

    hinted = screen.say(message)
    assert (hinted.notices, hinted.invoked) == (["Hint: changelog — invoking"], ["changelog"])
    assert "find 'A PHRASE' --host gemini" in str(hinted.requests[0])
    assert "sql-tuning" in screen.say("/sm list").answer
    gemini.script(("read_file", {"file_path": "slow_queries.sql"}))
    assert screen.say(ASK_CHANGELOG).is_untouched
    assert_used(screen.say(ASK_SQL), "sql-tuning")
    why = screen.say("/sm why").answer
    assert why.startswith("Last decision: sql-tuning scores") and "recent files: " in why
    typed = screen.say("/gif-maker turn this video clip into an animated GIF image")
    assert not typed.notes and not typed.shown
    assert uses(box, "gemini") == {"changelog": (1, 1, 0), "sql-tuning": (1, 1, 0), "gif-maker": (0, 0, 1)}

    screen.say("/compress")
    assert_used(screen.say(ASK_CHANGELOG), "changelog")
    assert screen.say("/sm").answer.startswith("Skill routing is on")
    assert screen.say("/sm off").answer.startswith("Skill routing is off")
    assert screen.say(ASK_GIF).is_untouched
    forced = screen.say("/sm the indexes")
    assert forced.notices[0].startswith("Using skill: sql-tuning\n") and forced.invoked == ["sql-tuning"]
    assert screen.say("/skill gif-maker of the cat").notices == ["Calling skill: gif-maker"]
    assert box.log() == ""


def test_a_conversation_under_p(gemini, box, start):
    gemini.allow_skills()
    message = hinted_message(box.two_skills().init(*INIT, "--discover"))
    conversation = start(Printed, gemini)

    assert conversation.say(message).is_untouched  # Neither a hint nor the standing protocol.
    task = conversation.say(ASK_CHANGELOG)
    assert_used(task, "changelog")
    assert "Follow the steps for this task." in task.requests[-1]
    assert conversation.say(ASK_CHANGELOG).is_untouched
    why = conversation.say("/sm why").answer
    assert "already loaded" in why and "intent: cosine" in why
    assert uses(box, "gemini") == {"changelog": (1, 1, 0)}
    assert box.log() == ""


def test_a_projects_skill_is_read_where_it_cannot_be_activated(gemini, box, start):
    """As under -p with no policy for the tool."""
    path = str(box.skill("changelog", CHANGELOG, root=box.project / ".agents/skills"))
    box.skill("sql-tuning", SQL_TUNING)
    box.init(*INIT)
    gemini.script(("read_file", {"file_path": path}))
    conversation = start(Printed, gemini)

    task = conversation.say(ASK_CHANGELOG)

    assert f'read "{path}"' in task.notes[0]
    assert "Follow the steps for this task." in task.requests[-1]


def test_discovery_agrees_with_the_listing(gemini, box, start):
    need("git")
    trees.git(box, "init")
    user, own, repository = box.config / "skills", gemini.config / "skills", box.project
    box.project = repository / "app"
    extensions = gemini.config / "extensions"
    for root, names in {
        user: ["plain", "both", "shared", "group/inner", ".hidden", "Off-Here", "off-there", "behind-nameless"],
        own: ["own", "shared", "a-b"],
        repository / ".agents/skills": ["top"],
        box.project / ".agents/skills": ["near", "both"],
        box.project / ".gemini/skills": ["near", "nearer"],
        box.home / ".claude/skills": ["claudes"],
        box.home / "store": ["linked"],
        box.home / "work/skills": ["in-link"],
        extensions / "kit/skills": ["tool", "own"],
        extensions / "idle/skills": ["unused"],
        extensions / "no-manifest/skills": ["stray"],
    }.items():
        for name in names:
            write(root / name / "SKILL.md", skill_text(name.rpartition("/")[2], "One of many."))
    trees.skills(box.project / ".agents/skills", "behind-nameless")
    (user / "linked").symlink_to(box.home / "store/linked")
    for folder, name in {"folder": "Named Otherwise", "colon": "a:b", "slash": "ci/cd"}.items():
        write(user / folder / "SKILL.md", skill_text(name, "Has a name of its own."))
    write(extensions / "kit/gemini-extension.json", {"name": "kit", "version": "1.0.0"})
    write(extensions / "idle/gemini-extension.json", {"name": "resting", "version": "1.0.0"})
    write(box.home / "work/gemini-extension.json", {"name": "work", "version": "1.0.0"})
    write(extensions / "work/.gemini-extension-install.json", {"type": "link", "source": str(box.home / "work")})
    write(extensions / "extension-enablement.json", {"resting": {"overrides": [f"!{box.home}/*"]}})
    write(box.project / ".gemini/settings.json", {"skills": {"disabled": ["off-there"]}})
    gemini.configure(skills={"disabled": ["off-here"]})
    box.init(*INIT)

    assert start(Printed, gemini).say(CHAT).is_untouched

    ours = offered(box, "gemini")
    assert ours == {name: path for name, path in gemini.listing().items() if name not in BUILT_IN}
    assert ours.keys() >= {"plain", "nearer", "tool", "linked", "ci-cd", "Named Otherwise"}


def test_a_removed_installation_lets_the_prompt_through(gemini, box, start):
    gemini.allow_skills()
    box.data = box.home / 'the "data'
    box.env["SM_HOME"] = str(box.data)
    before = contents(gemini.config)
    environment = init_from_an_odd_place(box.two_skills(), *INIT)
    assert_used(start(Printed, gemini).say(ASK_CHANGELOG), "changelog")

    environment.unlink()

    assert start(Printed, gemini).say(ASK_CHANGELOG).is_untouched
    assert "the hook could not start" in box.log()
    assert "which is missing" in hook_problems(box, "gemini")[0]

    box.init(*INIT, "--uninstall")
    assert contents(*before) == before
    assert not (gemini.config / "commands").exists() and not (gemini.config / "GEMINI.md").exists()


def test_the_models_replies_count(gemini, box, start):
    gemini.allow_skills()
    box.two_skills().init(*INIT)

    assert_the_models_replies_count(gemini, start(Screen, gemini))
