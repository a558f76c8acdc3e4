"""Rules through the CLI, the hook and the API."""

import json
import subprocess

import pytest

from router.api import Catalogue, Router
from tests.records import called, replied, said
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, write

RULES = """\
- always: changelog
  words: [zebra, thanks]
- never: changelog
  words: draft
- always: sql-tuning
  files: "db/*.sql"
  patterns: 'ORD-\\d+'
  priority: high
- always: release
  words: giraffe
"""
NO_SKILL = "Rename the helper so that it reads better"


@pytest.fixture
def ruled(box):
    box.two_skills().skill("release", "Tag a version.", "disable-model-invocation: true\n")
    write(box.data / "rules.yaml", RULES)
    return box


def test_match_obeys_rules(ruled):
    touched = ["db/1.sql"]
    cases = [
        ("zebra", ["changelog"]),
        ("thanks!", ["changelog"]),
        ("is the zebra done?", ["changelog"]),
        ("zebra ORD-7", ["sql-tuning", "changelog"]),
        (f"{ASK_SQL}, zebra", ["changelog", "sql-tuning"]),
        ("zebra draft", []),
        (f"{ASK_CHANGELOG} as a draft", []),
        ("/deploy zebra", []),
        ("<task-notification>zebra", []),
        ("giraffe", []),
        ({"message": NO_SKILL, "recent_files": touched}, ["sql-tuning"]),
        ({"message": "ok great", "recent_files": touched}, []),
    ]

    results = ruled.batch(*[case for case, _ in cases])

    assert [list(filter(None, [r["skill"], *r["also"]])) for r in results] == [named for _, named in cases]
    for result in filter(lambda result: result["skill"], results):
        best = result["ranking"][0]
        assert result["action"] == "use"
        assert 7 <= result["score"] == round(best["trigger"] + best["intent"] + best["domain"], 1)
    assert "rules.yaml, line 3" in results[5]["reason"]
    assert results[6]["reason"].count("rules.yaml, line 3") == 1
    assert "line 9 asks for release, which is manual-only" in results[9]["reason"]
    assert "rules.yaml, line 1" in ruled.sm("match", "zebra").stdout
    cases_file = write(ruled.project / "cases.jsonl", {"message": "zebra", "skill": "changelog"})
    assert "1 of 1 case passed" in ruled.sm("eval", cases_file).stdout


def test_the_hook_obeys_rules_and_says_which(ruled):
    ruled.init()

    reply = ruled.say("zebra", "one")
    assert reply.notice == "Using skill: changelog"
    assert "By a rule" in reply.note
    assert "rules.yaml, line 1" in ruled.say("/sm why", "one").answer

    ruled.record("one", said("zebra"), called("Skill", skill="changelog"), replied("Done."))
    assert ruled.say("zebra again", "one").skills == []
    ruled.record("one", said("zebra again"), called("Edit", file_path=f"{ruled.project}/db/1.sql"))
    assert ruled.say("ok great", "one").skills == []
    assert ruled.say(NO_SKILL, "one").skills == ["sql-tuning"]

    assert ruled.say(f"{ASK_CHANGELOG} as a draft", "two").skills == []
    why = ruled.say("/sm why changelog", "two").answer
    assert "rules.yaml, line 3" in why
    assert "changelog was not scored" in why

    ruled.say("/sm mute changelog")
    assert ruled.say("zebra").skills == []
    assert ruled.log() == ""


def test_a_problem_is_told_once_by_the_hook_and_always_by_doctor(box):
    box.two_skills().init()
    write(box.data / "rules.yaml", "changelog: {pattern: '('}\nsql-tuning: {pattern: '^(a|aa)+$'}\ngone: zebra\n")
    write(box.config / "skills/skill-rules.json", {"skills": {"changelog": {"blockMessage": "Stop."}}})

    assert "rules.yaml, line 1: the pattern" in box.say("hello").notice
    assert box.say("hello").notice == ""
    slow = box.say(f"{'a' * 80}. {ASK_CHANGELOG}")
    assert slow.skill == "changelog"
    assert "line 2: a pattern took too long" in slow.notice

    report = box.sm("doctor", status=1).stdout
    for finding in ("line 1: the pattern", "line 2: a pattern may be slow", "line 3: no skill", "blockMessage"):
        assert finding in report


def test_a_projects_rules_need_trust_and_stay_inside_it(box):
    box.two_skills()
    subprocess.run(["git", "init", "-q", box.project], check=True)
    team = write(box.project / ".skill-matcher/rules.yaml", "changelog: zebra")
    theirs = {"skills": {"sql-tuning": {"promptTriggers": {"keywords": ["zebra"]}}}}
    write(box.project / ".claude/skills/skill-rules.json", theirs)

    def named():
        done = box.sm("match", "--json", "zebra", cwd=box.project / ".claude")
        result = json.loads(done.stdout)
        return sorted(filter(None, [result["skill"], *result["also"]])), done.stderr

    skills, warnings = named()
    assert skills == []
    assert "wait until this project is trusted" in warnings
    box.sm("trust")
    assert named() == (["changelog", "sql-tuning"], "")

    team.unlink()
    team.symlink_to(write(box.home / "outside.yaml", "changelog: zebra"))
    skills, warnings = named()
    assert skills == ["sql-tuning"]
    assert "a link leads out of the project" in warnings


def test_the_users_rules_need_no_trust_in_the_home_folder(ruled):
    done = ruled.sm("match", "zebra", cwd=ruled.home)

    assert done.stdout.startswith("Using skill: changelog\n")
    assert done.stderr == ""


def test_the_api_applies_rules_to_a_hosts_catalogue_and_writes_nothing(ruled):
    router = Router(Catalogue(project=ruled.project))

    assert router.match("zebra").skill == "changelog"
    assert router.rule_problems == []
    assert Router(Catalogue(ruled.config / "skills")).match("zebra").skill is None
    assert [path.name for path in ruled.data.iterdir()] == ["rules.yaml"]
