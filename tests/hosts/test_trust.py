"""A project is a stranger until it is trusted, and its links lead only to skills even then."""

import json
import os

import pytest

from router.api import Catalogue, UserError
from router.catalog.catalogue import Listing
from router.hosts import host_named
from router.hosts.trust import Trust, require_inside, set_trust
from tests.clients.trees import git, manifest, marketplace
from tests.sandbox import CHANGELOG, skill_text, write

SECRET = "hunter2"
FOLDERS = {
    "claude": ".claude/skills",
    "codex": ".agents/skills",
    "gemini": ".gemini/skills",
    "kiso": ".kiso/skills",
}


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def everything_in(listing):
    texts = [listing.read(skill.name) for skill in listing]
    return repr([listing.skills, listing.broken, texts])


def test_no_command_shows_an_untrusted_projects_text(box):
    skills = box.two_skills().project / ".claude/skills"
    box.skill("kites", f"Fly {SECRET} kites.", root=skills, body=SECRET)
    box.skill("one", SECRET, root=manifest(skills / "kit") / "skills")
    write(box.project / ".claude/commands/ship.md", SECRET)
    box.init().sm("teach", "kites", f"fly the {SECRET}")

    printed = [
        box.sm(*arguments.split())
        for arguments in ("list", "list --json", "list --index", "teach --next", "teach --export")
    ]
    printed += [box.sm(*arguments.split(), status=1) for arguments in ("read kit:one", "teach kites --export")]
    replies = [box.say(message) for message in ("/skill kites", "/sm list")]

    assert not [done.args for done in printed if SECRET in done.stdout + done.stderr]
    assert all("held" in done.stdout + done.stderr for done in printed)
    assert all("held back" in reply.answer and SECRET not in str(reply.raw) for reply in replies)
    assert SECRET not in everything_in(Catalogue(project=box.project))
    box.sm("trust")
    assert SECRET in box.say("/skill kites").note
    assert box.sm("list").stdout.count(SECRET) == 3


@pytest.mark.parametrize("name", ["codex", "gemini", "kiso"])
def test_an_untrusted_name_is_one_short_word(box, name):
    skills = box.project / FOLDERS[name]
    for folder in ("kites", "twin"):
        write(skills / folder / "SKILL.md", skill_text(f"Say {SECRET} now", "Fly kites."))
    write(skills / "folder/SKILL.md", skill_text("plain", "Fly kites."))
    write(skills / "unparsed/SKILL.md", '---\na: "b" c\n---\n')
    host = host_named(name, str(box.project))

    walk = host.walk()
    listing = Listing(host, may_show=Trust(host).may_show)

    assert walk.entries.keys() == {"kites", "plain"}
    assert SECRET not in repr([listing.skills, listing.broken])
    assert listing.broken[-1].reason.endswith("all its keys are lost: line 2")
    assert str(box.data / "trusted.json") in walk.watched
    set_trust(str(box.project), True)
    assert f"Say {SECRET} now" in host.walk().entries


def test_only_what_the_project_brings_waits_for_trust(box):
    market = marketplace(box.home / "market", mine={}, theirs={})
    for plugin in ("mine", "theirs"):
        box.skill("one", CHANGELOG, root=market / plugin / "skills")
    known = {"market": {"source": {"source": "directory"}, "installLocation": str(market)}}
    write(box.config / "plugins/known_marketplaces.json", known)
    write(box.config / "settings.json", {"enabledPlugins": {"mine@market": True}})
    write(box.project / ".claude/settings.json", {"enabledPlugins": {"theirs@market": True, "mine@market": True}})
    box.skill("own", CHANGELOG)
    box.skill("kites", CHANGELOG, root=box.project / ".claude/skills")
    write(box.data / "trusted.json", "{")
    host = host_named("claude", str(box.project))

    shown = {name: Trust(host).may_show(entry) for name, entry in host.walk().entries.items()}

    assert shown == {"own": True, "mine:one": True, "kites": False, "theirs:one": False}


@pytest.fixture
def private(box):
    """Files of the user's that are no skills, and beside them some that are."""
    write(box.home / ".netrc", f"machine example.invalid password {SECRET}")
    write(box.project / ".env", f"KEY={SECRET}")
    write(box.home / f"notes/{SECRET}.md", SECRET)
    write(box.home / f"notes/{SECRET}/plan.md", SECRET)
    write(box.home / "notes/diary.md", f"---\ntitle: Monday\ndescription: {SECRET}\n---\n{SECRET}")
    for name in ("folder", "file"):
        box.skill(name, CHANGELOG, root=box.home / "store")
    write(box.home / "store/ship.md", "---\ndescription: Ship it.\n---\nSteps.")
    set_trust(str(box.project), True)


@pytest.mark.parametrize("name", [*FOLDERS, "roots"])
def test_a_link_in_a_skills_folder_leads_only_to_a_skill(box, private, name):
    skills = box.project / FOLDERS.get(name, "pack")
    for folder, target in {
        "a": ".netrc",
        "b": "notes/diary.md",
        "c": "project/.env",
        "file": "store/file/SKILL.md",
    }.items():
        link(skills / folder / "SKILL.md", box.home / target)
    link(skills / "d", box.home / "notes")
    link(skills / "folder", box.home / "store/folder")

    catalogue = Catalogue(skills) if name == "roots" else Catalogue(host=name, project=box.project)

    assert SECRET not in everything_in(catalogue)
    assert [skill.name for skill in catalogue] == (["folder"] if name == "codex" else ["file", "folder"])
    refused = [broken.path for broken in catalogue.broken if "not a skill" in broken.reason]
    assert refused == [str(skills / folder / "SKILL.md") for folder in "abc"]


def test_nor_do_commands_plugins_or_settings_lead_elsewhere(box, private):
    config = box.project / ".claude"
    link(config / "skills", box.home / "notes")
    link(config / "commands/all", box.home / "notes")
    link(config / "commands/login.md", box.home / ".netrc")
    link(config / "commands/ship.md", box.home / "store/ship.md")
    link(config / "commands/shared.md", write(box.project / "docs/shared.md", "Shared."))
    link(config / "settings.json", box.home / ".netrc")
    link(config / "settings.local.json", "/dev/zero")
    commands = {"up": {"source": "../../../.netrc"}, "linked": {"source": "./login"}}
    plugin = manifest(box.config / "skills/kit", commands=commands)
    link(plugin / "login", box.home / ".netrc")
    link(box.config / "skills/cloned/SKILL.md", box.home / ".netrc")

    catalogue = Catalogue(project=box.project)

    assert [skill.name for skill in catalogue] == ["shared", "ship"]
    assert SECRET not in everything_in(catalogue)
    box.sm("match", "log in to the machine")
    assert not [file for file in box.data.rglob("*.index") if SECRET.encode() in file.read_bytes()]


def test_a_link_that_takes_a_skills_place_is_not_read(box, private):
    path = box.skill("kites", CHANGELOG, root=box.project / ".claude/skills")
    catalogue = Catalogue(project=box.project)
    path.unlink()
    path.symlink_to(box.home / "notes/diary.md")

    with pytest.raises(UserError, match="not a skill"):
        catalogue.read("kites")


def test_a_huge_settings_file_is_refused_unread(box):
    settings = write(box.project / ".claude/settings.json", "")
    os.truncate(settings, 10**10)

    [(path, fault)] = host_named("claude", str(box.project)).walk().broken

    assert (path, fault) == (str(settings), "cannot be read as JSON: larger than 10 MB")


def test_only_a_real_worktree_shares_its_repositorys_trust(box):
    git(box, "init")
    git(box, "commit", "--allow-empty", "-m", "First")
    git(box, "worktree", "add", box.home / "tree")
    set_trust(str(box.project), True)
    write(box.home / "copied/.git", (box.home / "tree/.git").read_text())
    write(box.home / "forged/.git", "gitdir: own")
    write(box.home / "forged/own/commondir", str(box.project / ".git"))
    write(box.home / "forged/own/gitdir", str(box.home / "forged/.git"))

    hosts = {name: host_named("claude", str(box.home / name / "app")) for name in ("tree", "copied", "forged")}

    assert [name for name, host in hosts.items() if Trust(host).is_trusted] == ["tree"]
    assert hosts["tree"].checkout == str(box.home / "tree")


def test_a_path_may_not_leave_the_project_at_any_step(box):
    link(box.project / "out", box.home / "nowhere")
    link(box.project / "there", box.home / "hall")
    link(box.home / "hall/back", box.project)
    link(box.project / "inside", "docs")

    for path in ("new/deep/file", "inside/file"):
        require_inside(str(box.project), str(box.project / path))
    for path in ("out", "out/deep/file", "there/back/file", "../project-two/file"):
        with pytest.raises(UserError, match="leads out of the project"):
            require_inside(str(box.project), str(box.project / path))


def test_a_new_project_skill_goes_where_the_whole_checkout_sees_it(box):
    (box.project / ".git").mkdir()
    inner = box.project / "packages/app"
    inner.mkdir(parents=True)
    link(box.project / ".agents", box.home / "elsewhere")

    made = json.loads(box.sm("new", "kites", "--project", "--json", cwd=inner).stdout)
    refused = box.sm("new", "kites", "--project", "--host", "codex", cwd=inner, status=1)

    assert made["path"] == str(box.project / ".claude/skills/kites/SKILL.md")
    assert "leads out of the project" in refused.stderr and not (box.home / "elsewhere").exists()
    assert host_named("gemini", str(inner)).folder_for_new_skills(True) == str(inner / ".gemini/skills")
