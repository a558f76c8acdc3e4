"""Purge deletes exactly what the router wrote, and only when nothing uses it."""

import shutil

import pytest

from router.system.shell import command_line
from tests.sandbox import ASK_CHANGELOG, write
from tests.setup.steps import refusal, run, store_everything, tree

USERS_FILES = [
    "registry/docker-compose.yml",
    "cache/thumbnails/a.png",
    "cache/conversations/with-anna.txt",
    "learnt/french.tsv",
    "lexicon/notes.txt",
    "hook.log.old",
]


def test_a_folder_of_the_users_keeps_all_that_is_theirs(box):
    box.data = box.home / "mine"
    box.env["SM_HOME"] = str(box.data)
    for name in USERS_FILES:
        write(box.data / name, "Mine.\n")
    write(box.data / "config.yaml", "learn: true\n")
    log = write(box.home / "all.log", "Another program's line.\n")
    write(box.data / "policy.yaml", f"log:\n  path: {log}\n")
    before = tree(box.data)
    store_everything(box.two_skills().init())
    assert box.say(ASK_CHANGELOG).skill == "changelog"
    assert "box kites" in log.read_text()
    box.settle()

    said = box.sm("init", "--uninstall", "--purge").stdout

    assert tree(box.data) == before
    assert log.read_text() == "Another program's line.\n"
    assert "Kept what the router did not write: cache, config.yaml" in said


@pytest.mark.parametrize(
    "name", ["history.json", "skills-lock.json", "log.jsonl", "usage.tsv", "registry/index.json"]
)
def test_a_file_that_only_has_one_of_our_names_stays(here, name):
    theirs = write(here.data / name, '{"version": 1, "skills": {}}\n')

    run("init", "--uninstall", "--purge")

    assert theirs.exists()


@pytest.mark.parametrize("folder", [".", "cache", "registry"])
def test_an_empty_folder_that_was_there_stays(here, monkeypatch, folder):
    monkeypatch.setenv("SM_HOME", str(here.home / "mine"))
    (here.home / "mine" / folder).mkdir(parents=True)
    before = tree(here.home)
    run("init")
    run("init", "--uninstall")

    run("init", "--uninstall", "--purge")

    assert tree(here.home) == before


@pytest.mark.parametrize("host", ["claude", "codex", "gemini"])
def test_another_project_keeps_the_data_until_it_is_gone(here, monkeypatch, host):
    (other := here.home / "other one").mkdir()
    monkeypatch.chdir(other)
    run("init", "--project", "--host", host)
    monkeypatch.chdir(here.project)
    run("init", "--project")
    before = tree(here.home)

    said = refusal("init", "--project", "--uninstall", "--purge")

    assert f"{command_line(['cd', str(other)])} && sm init --host {host} --project --uninstall" in said
    assert tree(here.home) == before
    shutil.rmtree(other)
    run("init", "--project", "--uninstall", "--purge")
    assert not here.data.exists()


def test_another_folder_of_settings_keeps_the_data(here, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(here.home / "work"))
    run("init")
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")

    assert str(here.home / "work") in refusal("init", "--uninstall", "--purge")


def test_a_project_that_only_the_host_knows_of_keeps_the_data(here, monkeypatch):
    run("init", "--project")
    (here.data / "installations.json").unlink()
    write(here.home / ".claude.json", {"projects": {str(here.project): {"hasTrustDialogAccepted": True}}})
    monkeypatch.chdir(here.home)

    assert str(here.project) in refusal("init", "--uninstall", "--purge")
