"""The Python API, as a program that embeds it would use it."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

import pytest

from router.api import Broken, Catalogue, Router, UserError
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, CHANGELOG, skill_text, write

BODY = "Follow the steps for this task."


@pytest.fixture
def root(box):
    return box.two_skills().config / "skills"


def without_sql(skill):
    return skill.name != "sql-tuning"


def test_an_excluded_skill_is_nowhere_and_nothing_is_written(box, root):
    (root / "hollow").mkdir()
    before = sorted(box.home.rglob("*"))

    catalogue = Catalogue([root], include=without_sql)
    router = Router(catalogue)

    assert ([skill.name for skill in catalogue], len(catalogue)) == (["changelog"], 1)
    assert catalogue.index() == f"- changelog: {CHANGELOG}"
    assert "sql-tuning" not in catalogue and catalogue.get("sql-tuning") is None
    assert catalogue.broken == (Broken(f"{root}/hollow", "no SKILL.md"),)
    assert catalogue.resolve("/sql-tuning") is None
    for load in (catalogue.read, catalogue.invoke, lambda name: catalogue.resolve(f"/skill {name}")):
        with pytest.raises(UserError, match=r"^No skill is named sql-tuning\.$"):
            load("sql-tuning")
    assert router.match(ASK_CHANGELOG).skill == "changelog"
    assert "sql-tuning" not in [standing.skill for standing in router.match(ASK_SQL).ranking]
    assert sorted(box.home.rglob("*")) == before


def test_excluding_the_first_of_a_name_does_not_promote_the_second(box, root):
    box.skill("changelog", "The second.", root=box.home / "later")

    catalogue = Catalogue([root, box.home / "later"], include=lambda skill: skill.description != CHANGELOG)

    assert [skill.name for skill in catalogue] == ["sql-tuning"]


def test_resolving_a_line(box, root):
    box.skill("help", "A skill named as a built-in.", body="Mine.")
    box.skill("ledger", "Ledger conventions.", "user-invocable: false\n")
    resolve = Catalogue(root).resolve

    assert resolve("/skill changelog since  v2") == resolve("/changelog since  v2") == f"{BODY}\n\nsince  v2"
    assert resolve("/help") == resolve("/skill help", builtins={"help"}) == "Mine."
    assert resolve("/help", builtins={"help"}) is resolve("/help", builtins=["/help"]) is None
    assert resolve("/skill changelog", builtins={"skill"}) is None
    for line in ("", "/", "changelog", "see /changelog", "/unknown", "/etc/hosts is wrong"):
        assert resolve(line) is None
    for line, cause in [("/ledger", "for the model only"), ("/skill", "Name the skill"), ("/skill ../x", "a path")]:
        with pytest.raises(UserError, match=cause):
            resolve(line)


def test_reading_gives_the_file_as_it_is_now(root):
    catalogue = Catalogue(root)
    path = write(root / "changelog/SKILL.md", edited := skill_text("changelog", CHANGELOG, body="Edited.\n"))

    assert catalogue.read("changelog") == edited
    path.unlink()
    with pytest.raises(UserError, match=r"changelog cannot load: .*([Ff]ile|find)"):
        catalogue.read("changelog")


def test_a_projects_skills_wait_for_trust(box, root):
    path = box.skill("kites", "Fly kites.", root=box.project / ".claude/skills")

    untrusted = Catalogue(project=box.project)

    assert (len(untrusted), untrusted.held_back) == (2, (str(path),))
    with pytest.raises(UserError, match="kites is held back until its project is trusted"):
        untrusted.read("kites")
    assert "kites" in Catalogue(box.project / ".claude/skills")
    box.sm("trust")
    trusted = Catalogue(project=box.project)
    assert (len(trusted), trusted.held_back) == (3, ())


def test_a_host_is_named_and_no_roots_are_no_skills(box, root):
    box.skill("kites", "Fly kites.", root=box.home / ".kiso/skills")

    assert [skill.name for skill in Catalogue(host="kiso", project=box.project)] == ["kites"]
    assert Router(Catalogue([])).match(ASK_CHANGELOG).action == "none"
    with pytest.raises(UserError, match="There is no host named vim"):
        Catalogue(host="vim")


def test_the_router_agrees_with_sm_match_from_any_thread(box, root):
    cases = [{"message": message} for message in (ASK_CHANGELOG, ASK_SQL, "thanks!", "tidy the notes", "")]
    cases.append({"message": "why is this query slow?", "recent_files": ["a.sql"], "recent_messages": [ASK_SQL]})
    router = Router(Catalogue(project=box.project))

    with ThreadPoolExecutor(4) as pool:
        matches = list(pool.map(lambda case: router.match(**case), cases * 5))

    assert [vars(match) | {"ranking": list(map(vars, match.ranking))} for match in matches] == box.batch(*cases) * 5


def test_a_cached_index_is_reused_and_kept_apart_from_the_unfiltered_one(box, root):
    def indexes():
        return {path: path.stat().st_ino for path in box.data.glob("cache/indexes/*")}

    assert Router(Catalogue(root), cache=True).match(ASK_SQL).skill == "sql-tuning"
    built = indexes()

    assert built and Router(Catalogue(root), cache=True).match(ASK_SQL).skill == "sql-tuning"
    assert indexes() == built
    assert Router(Catalogue(root, without_sql), cache=True).match(ASK_SQL).skill is None
    box.skill("sql-tuning", "Bake sourdough bread.")
    assert Router(Catalogue(root), cache=True).match("Bake me a sourdough bread").skill == "sql-tuning"


def test_the_example_runs_and_the_package_is_typed(box):
    example = Path(__file__).parents[1] / "examples/embed.py"

    done = subprocess.run([sys.executable, example], env=box.env, capture_output=True, text=True, timeout=120)

    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("The model's prompt lists 5 skills:\n")
    for expected in ("Loading slide-deck", "\n\nsince v2.0\n", "Refused: No skill is named sql-tuning."):
        assert expected in done.stdout
    assert not box.data.exists()
    assert files("router").joinpath("py.typed").is_file()
