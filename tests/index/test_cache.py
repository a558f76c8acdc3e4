"""What the cache and a long-lived process cost."""

import random
import shutil
import sys
from pathlib import Path

import pytest

from benchmarks.libraries import write_library
from router.api import Catalogue, Router
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, CHANGELOG, SQL_TUNING, write


def cache_bytes(box):
    return sum(path.stat().st_size for path in (box.data / "cache").rglob("*") if path.is_file())


@pytest.fixture
def large(box):
    write_library(box.config / "skills", 200, [], random.Random(0))
    box.skill("sql-tuning", SQL_TUNING)
    return box.init()


def project_with_a_skill(box, name):
    box.skill("changelog", CHANGELOG, root=box.home / name / ".claude/skills")
    return box.home / name


def test_a_project_costs_its_own_skills_and_nothing_once_it_is_gone(large):
    before = cache_bytes(large)
    projects = [project_with_a_skill(large, name) for name in ("one", "two", "three")]

    for project in projects:
        assert large.match(ASK_CHANGELOG, cwd=project)["skill"] == "changelog"
        assert large.match(ASK_SQL, cwd=project)["skill"] == "sql-tuning"
    assert before < cache_bytes(large) < before + 3 * 100_000

    for project in projects:
        shutil.rmtree(project)
    large.sm("status")

    assert cache_bytes(large) == before


def test_a_project_scores_as_it_would_with_one_index(large):
    project = project_with_a_skill(large, "one")
    messages = [ASK_CHANGELOG, ASK_SQL, "write the relaese notes for the slow query"]
    layered = [large.match(message, cwd=project) for message in messages]

    large.skill("changelog", CHANGELOG)

    for message, answer in zip(messages, layered, strict=True):
        assert large.match(message)["ranking"][0] == answer["ranking"][0]


def test_a_shared_skill_that_a_project_does_not_load_is_not_named(large):
    plugin = large.home / "plugin"
    large.skill("changelog", CHANGELOG, root=plugin / "skills")
    installed = {"version": 2, "plugins": {"notes@shop": [{"scope": "user", "installPath": str(plugin)}]}}
    write(large.config / "plugins/installed_plugins.json", installed)
    write(large.config / "settings.json", {"enabledPlugins": {"notes@shop": True}})
    write(large.home / "one/.claude/settings.json", {"enabledPlugins": {"notes@shop": False}})

    assert large.match(ASK_CHANGELOG)["skill"] == "notes:changelog"
    assert "notes:changelog" not in str(large.match(ASK_CHANGELOG, cwd=large.home / "one"))


def test_a_long_lived_router_stops_growing():
    router = Router(Catalogue([Path(__file__).parents[2] / "examples/skills"]))
    chance = random.Random(0)

    def send(messages):
        for _ in range(messages):
            router.match("fix " + " ".join(f"id{chance.getrandbits(48):x}" for _ in range(60)))
        return sys.getallocatedblocks()

    blocks = [send(100) for _ in range(12)]

    # Each cache fills and starts afresh, so the later peaks are no higher than the earlier ones.
    assert max(blocks[6:]) < max(blocks[:6]) + 30_000
