"""The router and Claude Code, given the same files, must agree on what the model can invoke."""

import html
import json
import re

import pytest

from router.catalog.catalogue import Listing
from router.catalog.skill import read_skill
from router.commands.common import current_scorer
from router.hosts.claude import Claude
from router.session.listed_skills import BUNDLED
from tests.clients import trees
from tests.clients.conftest import need
from tests.clients.conversations import Printed
from tests.sandbox import skill_text, write

pytestmark = pytest.mark.host


def routers_view(folder):
    """Every skill found, with its description if the router would name it and None if not."""
    places = Claude(str(folder))
    scorer = current_scorer(places)
    view = {}
    for name, entry in places.walk().entries.items():
        skill = read_skill(entry.path)
        description = " - ".join(filter(None, [skill.description, skill.when_to_use]))
        view[name] = None if scorer.gate.barrier(scorer.library.find(name)) else description
    return view


def hosts_view(client, folder, names):
    """The listing, and which of the names the Skill tool accepts."""
    client.box.project = folder
    client.box.env["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = "1000000"  # So that no description is dropped.
    conversation = Printed(client, "--allowedTools", "Skill")
    client.script(*(("Skill", {"skill": name}) for name in names))
    accepted = set(conversation.say("Try every skill").invoked)
    listed = {}
    for listing in conversation.listings()[:1]:
        for name in listing["names"]:
            line = re.search(rf"^- {re.escape(name)}(?: \(.*?\))?(?:: (.*))?$", listing["content"], re.MULTILINE)
            listed[name] = html.unescape(line[1] or "")
    return listed, accepted


def invocable_in(client, folder):
    """Asks both sides, and returns the names once they agree."""
    ours = routers_view(folder)
    listed, accepted = hosts_view(client, folder, ours)
    assert listed.keys() - BUNDLED <= ours.keys()
    assert {name for name in ours if ours[name] is not None} == accepted
    return accepted


@pytest.fixture
def repository(box):
    need("git")
    trees.git(box, "init")
    return box.project


def test_a_tricky_tree(client, box, repository, monkeypatch):
    trees.skills(box.config / "skills", "in-the-usual-place")
    box.config = box.home / "moved config"
    box.env["CLAUDE_CONFIG_DIR"] = str(box.config)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(box.config))
    launch = repository / "packages/app"
    trees.odd_files(box.config / "skills")
    trees.rival_folders(box, launch)
    trees.links(box)
    trees.switches(box, launch)
    trees.plugins(client, launch)

    found = routers_view(launch)
    listed, accepted = hosts_view(client, launch, found)

    ours = {name: description for name, description in found.items() if description is not None}
    assert ours.keys() == accepted
    assert len(accepted) > 100
    # The host lists a name-only skill without its description, and a plugin's undescribed ones not at all.
    ours["name-only"] = ""
    del ours["plain:undescribed"], ours["plain:bare"]
    assert ours == {name: text for name, text in listed.items() if name not in BUNDLED or name in found}
    assert listed.keys() >= BUNDLED


def test_settings_from_a_subfolder(client, box, repository):
    trees.settings_in_each(box, repository, repository / "packages", repository / "packages/app")

    unread = invocable_in(client, repository / "packages/app")

    assert unread == {"project-settings", "packages-settings", "packages-settings.local"}


def test_a_worktree_falls_back_on_the_main_checkout(client, box, repository):
    tree = box.home / "tree"
    trees.git(box, "commit", "--allow-empty", "-m", "First")
    trees.git(box, "worktree", "add", tree)
    trees.settings_in_each(box, repository, tree)
    trees.skills(repository / ".claude/skills", "main-skill")
    trees.commands(repository / ".claude/commands", "main-command")
    trees.commands(tree / ".claude/commands", "own-command")

    assert invocable_in(client, tree) == {"project-settings", "main-skill", "own-command"}


def test_the_spellings_of_a_deny_rule(client, box):
    refusing = {
        "exact": "Skill(exact)",
        "slash": "Skill(/slash)",
        "spaced-more": "Skill(spaced *)",
        "colon-more": "Skill(colon:*)",
        "by-alias": "Skill(nick-by-alias)",
        "by-input": "Skill(skill:by*put)",
        "kit:by-alias": "Skill(kit:nick-by-alias)",
        "box:any": "Skill(box:*)",
    }
    harmless = {
        "star": "Skill(sta*)",
        "case": "Skill(CASE)",
        "empty": "Skill()",
        "argument": "Skill(argument one)",
        "kit:bare": "Skill(bare)",
    }
    for name in refusing | harmless:
        plugin, _, bare = name.rpartition(":")
        root = trees.manifest(box.config / "skills" / plugin) if plugin else box.config
        write(root / "skills" / bare / "SKILL.md", skill_text(f"nick-{bare}", "Does things."))
    settings = {"permissions": {"deny": [*refusing.values(), *harmless.values()]}}
    write(box.config / "settings.json", json.dumps(settings).encode("utf-16"))

    assert invocable_in(client, box.project) == harmless.keys()


@pytest.mark.parametrize("rule", ["Skill", "Skill(*)", "Sk*"])
def test_a_deny_rule_against_the_tool(client, box, rule):
    write(box.two_skills().config / "settings.json", {"permissions": {"deny": [rule]}})

    assert invocable_in(client, box.project) == set()


def test_plugins_among_skills_and_in_a_moved_cache(client, box, repository, monkeypatch):
    launch = repository / "app"
    client.trusted.append(launch)
    for variable, value in [("PLUGIN_CACHE_DIR", str(box.home / "cache")), ("DISABLE_BUNDLED_SKILLS", "1")]:
        box.env[f"CLAUDE_CODE_{variable}"] = value
        monkeypatch.setenv(f"CLAUDE_CODE_{variable}", value)
    user = box.config / "skills"
    for folder, fields in {
        launch / ".claude/skills/near": {},
        repository / ".claude/skills/far": {},
        user / ".dotted": {"name": "dotted"},
        user / "wordy": {"name": "two words"},
        user / "folder": {"name": "switched-off"},
        user / "leaving": {"skills": ["./../../../outside"]},
        box.home / "market/moved": {},
    }.items():
        trees.skills(trees.manifest(folder, **fields) / "skills", "one")
    trees.skills(box.home / "outside", "two")
    trees.skills(user, "synced", "synced/another_account/one")
    write(box.config / "settings.json", {"enabledPlugins": {"switched-off@skills-dir": False}})
    client.run("plugin", "marketplace", "add", trees.marketplace(box.home / "market", moved={}))
    client.run("plugin", "install", "moved@market")

    assert invocable_in(client, launch) == {"near:one", "leaving:one", "moved:one"}


def test_who_may_type_a_skill(client, box):
    values = ["true", "Yes", "on", "1", "false", "False", "no", "off", "0", "maybe", "", "[a]"]
    for number, value in enumerate(values):
        box.skill(f"typed-{number}", "Does things.", f"user-invocable: {value}\n")

    events = map(json.loads, client.run("-p", "Hello", "--output-format", "stream-json", "--verbose").splitlines())

    commands = next(event["slash_commands"] for event in events if "slash_commands" in event)
    ours = {skill.name for skill in Listing(Claude(str(box.project))) if skill.user_invocable}
    assert ours == {name for name in commands if name.startswith("typed-")}
    assert len(ours) == 4
