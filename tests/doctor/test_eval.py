"""`sm eval`, and its files as people really save them."""

import json
import re

import pytest

from router.commands.common import current_scorer
from router.doctor.eval_files import read_cases
from router.doctor.evaluation import run_cases
from router.errors import UserError
from router.hosts.roots import Roots
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, Sandbox, write

CHAT = "Thanks, José!"
CASES = [(ASK_CHANGELOG, "changelog"), (ASK_SQL, "sql-tuning"), (CHAT, None)]
CSV = f'message,skill\n{ASK_CHANGELOG},changelog\n{ASK_SQL},sql-tuning\n"{CHAT}",\n'
ROWS = [{"message": message, "skill": skill} for message, skill in CASES]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)
TRIGGERS = [{"query": ASK_CHANGELOG, "should_trigger": True}, {"query": ASK_SQL, "should_trigger": False}]

SAVED_AS = {
    "CSV": CSV,
    "CSV from Excel": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "semicolons": "Message;Skill\n" + "".join(f"{message};{skill or 'none'}\n" for message, skill in CASES),
    "tabs, other order": "expected\tprompt\n" + "".join(f"{skill or ''}\t{message}\n" for message, skill in CASES),
    "a title and empty rows": "Our tests\n\n" + CSV.replace("changelog\n", "changelog\n,\n\n"),
    "fenced CSV": f"```csv\n{CSV}```\n",
    "a column of truths": "message;skill;expected\n"
    + "".join(f"{message};{skill or 'none'};{str(bool(skill)).upper()}\n" for message, skill in CASES),
    "JSON Lines": LINES,
    "JSON Lines from Windows": LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "an array": json.dumps(ROWS, indent=2),
    "fenced JSON under a comment": f"// Ours\n```json\n{json.dumps(ROWS, indent=2)}\n```",
}
REFUSED = {
    "holds no cases": "message,skill\n",
    "is not UTF-8 text": CSV.encode("cp1252"),
    "Save it as UTF-8": CSV.encode("utf-16"),
    "needs a header row with the columns message and skill": CSV.partition("\n")[2],
    "line 4 has more cells than the header": CSV.replace('"', "").replace("!,", "!,none"),
    "line 5 has no cell for the skill": f"{CSV}Total: 3\n",
    "line 2 opens a quote that is not closed": 'message,skill\n"one,changelog\ntwo,changelog\n',
    "line 3 opens a quote that is not closed": 'message,skill\nzero,\n"one,changelog\ntwo,\n"three",changelog\n',
    "line 5 opens a quote that is not closed": f'{CSV}one,"changelog\n',
    'line 1: "skill" must be a name': {"message": CHAT, "skill": [7]},
    "line 1 names different skills under two keys": {
        "message": CHAT,
        "skill": "changelog",
        "expected": "sql-tuning",
    },
    "line 2 should trigger, but names no skill": "message,skill,should_trigger\nhello,none,yes\n",
    "line 2: hollow cannot load: no SKILL.md": "message,skill\nhello,hollow\n",
    "line 5 is not one JSON object": f"// Ours\n{LINES}{{oops\n",
    "line 1 is not valid JSON": json.dumps(TRIGGERS).replace("}]", "},]"),
    'has no list of "evals"': json.dumps({"tests": TRIGGERS}, indent=2),
    '"skill_name": No skill is named kites': {"skill_name": "kites", "evals": [{"prompt": CHAT}]},
    'entry 1: "should_trigger" must be true or false': [{"query": CHAT, "should_trigger": "maybe"}],
    'entry 2 needs a "message" or a "query"': [TRIGGERS[0], {"should_trigger": True}],
    'line 1 needs a "skill"': {"message": CHAT},
    "line 2: No skill is named changelgo. Did you mean changelog?": "message,skill\nhello,changelgo\n",
    "does not say which skill it tests": TRIGGERS,
}


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    """No test here changes a skill, so they share one index."""
    box = Sandbox(tmp_path_factory.mktemp("home")).two_skills()
    (box.config / "skills/hollow").mkdir()
    return box


@pytest.fixture(scope="module")
def scorer(box):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(box.home))
        patch.setenv("SM_HOME", str(box.data))
        return current_scorer(Roots([str(box.config / "skills")]))


def run_in_process(box, scorer, content):
    cases = read_cases(write(box.project / "cases", content).read_bytes(), "cases")
    return run_cases(cases, "", Roots([str(box.config / "skills")]), scorer)


def evaluate(box, content, *options, status=0):
    return box.sm("eval", write(box.project / "cases", content), *options, status=status)


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_gives_the_same_cases_however_it_was_saved(box, scorer, form):
    results = run_in_process(box, scorer, SAVED_AS[form])

    assert [(result.message, result.skill, result.fired, result.passed) for result in results] == [
        (message, skill, skill, True) for message, skill in CASES
    ]


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(box, scorer, cause):
    with pytest.raises(UserError, match=f"^cases.*{re.escape(cause)}"):
        run_in_process(box, scorer, REFUSED[cause])


def test_the_totals_and_a_refusal_on_the_command_line(box):
    report = json.loads(evaluate(box, CSV, "--json").stdout)
    refused = evaluate(box, "message,skill\n", status=1)

    assert (report["total"], report["passed"], report["rate"], report["ok"]) == (3, 3, 1, True)
    assert (refused.stdout, refused.stderr) == ("", f"Error: {box.project}/cases holds no cases\n")


@pytest.mark.parametrize("indent", [None, 2])
def test_skill_creators_evals_are_tasks_for_the_skill_that_they_name(box, indent):
    evals = [
        {"id": 1, "prompt": ASK_CHANGELOG, "expected_output": "Notes", "files": [], "expected": ["Has a date"]},
        {"id": 2, "prompt": ASK_SQL, "should_trigger": False},
    ]
    content = json.dumps({"skill_name": "changelog", "evals": evals}, indent=indent)

    assert evaluate(box, content).stdout.splitlines()[-1].startswith("2 of 2 cases passed")
    assert "0 of 2 cases passed" in evaluate(box, content, "--skill", "sql-tuning", status=1).stdout


def test_a_case_may_accept_any_of_several_answers(box, scorer):
    either = ["changelog", "sql-tuning"]
    verdicts = [
        ({"message": ASK_SQL, "skill": either}, True),
        ({"message": ASK_CHANGELOG, "skills": either}, True),
        ({"message": CHAT, "expected": either}, False),
        ({"message": CHAT, "skill": ["changelog", None]}, True),
        ({"message": ASK_SQL, "skill": ["changelog", None]}, False),
        ({"message": ASK_SQL, "skill": either, "should_trigger": False}, False),
        ({"message": ASK_SQL, "skill": []}, False),
    ]

    results = run_in_process(box, scorer, [case for case, _ in verdicts])
    table = evaluate(box, f"message,skill\n{ASK_SQL},changelog | sql-tuning\nthanks,{'|'.join(either)}\n", status=1)

    assert [result.passed for result in results] == [passed for _, passed in verdicts]
    assert table.stdout.startswith("hit") and "wanted changelog or sql-tuning; silent" in table.stdout


def test_a_quoted_message_may_run_over_several_lines(box):
    report = json.loads(evaluate(box, CSV.replace("Thanks, ", "Thanks,\n"), "--json").stdout)

    assert [case["message"] for case in report["cases"]] == [ASK_CHANGELOG, ASK_SQL, "Thanks,\nJosé!"]


def test_the_report_says_who_took_each_message(box):
    changelog, sql, chat = box.batch(ASK_CHANGELOG, ASK_SQL, CHAT)
    cases = [
        (ASK_CHANGELOG, "changelog"),
        (CHAT, None),
        (ASK_SQL, "changelog"),
        (CHAT, "changelog"),
        (ASK_SQL, None),
    ]

    done = evaluate(box, [{"message": message, "skill": skill} for message, skill in cases], status=1)

    assert done.stdout.splitlines() == [
        f'hit   "{ASK_CHANGELOG}": changelog ({changelog["score"]})',
        f'hit   "{CHAT}": silent',
        f'MISS  "{ASK_SQL}": wanted changelog; taken by sql-tuning ({sql["score"]})',
        f'MISS  "{CHAT}": wanted changelog; silent: {chat["reason"]}',
        f'FALSE "{ASK_SQL}": taken by sql-tuning ({sql["score"]})',
        "2 of 5 cases passed (40%), under the threshold of 80%.",
    ]


@pytest.mark.parametrize(
    ("threshold", "status", "verdict"),
    [("0.66", 0, "which meets the threshold of 66%"), ("67", 1, "under the threshold of 67%")],
)
def test_the_threshold_sets_the_exit_status(box, threshold, status, verdict):
    done = evaluate(box, CSV.replace(",sql-tuning", ",changelog"), "--threshold", threshold, status=status)

    assert done.stdout.splitlines()[-1] == f"2 of 3 cases passed (66%), {verdict}."


def test_skill_creators_file_tests_the_skill_that_holds_it_or_the_one_named(box):
    inside = write(box.config / "skills/changelog/evals/triggers.json", TRIGGERS)

    def passed(*arguments, **options):
        return json.loads(box.sm("eval", "--json", *arguments, **options).stdout)["passed"]

    assert passed(inside) == passed("-", "--skill", "changelog", stdin=inside.read_text()) == 2
    assert passed(inside, "--skill", "sql-tuning", status=1) == 0
    assert passed("-", "--root", inside.parents[1], stdin=inside.read_text()) == 2
    assert not (box.data / "usage.tsv").exists()


def test_a_mute_holds_with_root_too(tmp_path):
    box = Sandbox(tmp_path).two_skills().init()
    box.say("/sm mute changelog")

    report = json.loads(evaluate(box, CSV, "--json", "--root", box.config / "skills", status=1).stdout)

    assert [case["fired"] for case in report["cases"]] == [None, "sql-tuning", None]
