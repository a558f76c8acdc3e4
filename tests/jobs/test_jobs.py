"""Turns as people type them: terse, a symptom, a paste, or several jobs at once."""

import json

import pytest

from router.api import Catalogue, Router
from router.language.terms import stems
from tests.records import replied
from tests.sandbox import CHANGELOG

SKILLS = {
    "commit": "Create a git commit with a clear message.",
    "root-cause": "Use when something is broken: find the root cause of a bug or a failing test before fixing it.",
    "open-pr": "Open a pull request with a title and a description.",
    "changelog": CHANGELOG,
    "slides": "Create and edit presentation decks.",
    "hubspot-cleanup": "Clean up duplicate and stale contacts in HubSpot.",
    "a11y-audit": "Audit a web page for accessibility against WCAG.",
    "docker-setup": "Write Dockerfiles and compose files for local development, with ports, networks and volumes.",
    "write-plan": "Write a step-by-step implementation plan before touching code.",
}
TRACEBACK = """\
Traceback (most recent call last):
  File "app/orders.py", line 12, in total
    return sum(row["price"] for row in rows)
KeyError: 'price'"""
GO_FAILURE = "--- FAIL: TestTotal (0.00s)\n    orders_test.go:31: got 3, want 4\nFAIL\nexit status 1"
SYMPTOM = "the chart is empty since yesterday"
WANTED = {
    "commit this": "commit",
    "debug this": "root-cause",
    "make me some slides": "slides",
    "clean up hubspot": "hubspot-cleanup",
    "accessibility check on the signup page": "a11y-audit",
    SYMPTOM: "root-cause",
    f"fix this\n{TRACEBACK}": "root-cause",
    f"getting this now\n{TRACEBACK}": "root-cause",
    TRACEBACK: "root-cause",
    GO_FAILURE: "root-cause",
    "Update the ReleaseNotes": "changelog",
    '<pasted_content id="a">\n1. Make a board deck\n2. Keep it to ten slides\n</pasted_content id="a">': "slides",
    "コミットして": "commit",
    "ｺﾐｯﾄして": "commit",
    "保存之后页面一直报错，打不开": "root-cause",
    "로그인 버튼을 눌러도 에러만 나고 안 돼요": "root-cause",
    "HubSpotの重複した連絡先をclean upして": "hubspot-cleanup",
}
UNWANTED = [
    "merged the PR",
    "y pls run w docker!",
    "what port does the dev server run on",
    "use the rpi:plan skill to write an implementation plan",
    "no, wrong skill. I meant my own brand of slides",
    "What is hubspot-cleanup?",
    "hubspot-cleanup 은 뭐야?",
    "slidesスキルを修正して",
    "修复一下 hubspot-cleanup",
    "もうコミットしました",
]
THREE_TASKS = "1. fix the failing test 2. update the changelog 3. open a PR"


@pytest.fixture
def box(box):
    for name, description in SKILLS.items():
        box.skill(name, json.dumps(description))
    return box


def test_a_job_is_found_however_it_is_put(box):
    assert {message: a["skill"] for message, a in zip(WANTED, box.batch(*WANTED), strict=True)} == WANTED


def test_a_jobs_words_are_no_request_for_it(box):
    assert [message for message, a in zip(UNWANTED, box.batch(*UNWANTED), strict=True) if a["skill"]] == []


def test_a_skills_jobs_come_from_its_text_and_not_from_its_name(box):
    (box.config / "skills/root-cause/SKILL.md").unlink()
    box.skill("zeppelin", json.dumps(SKILLS["root-cause"]))

    assert box.match(TRACEBACK)["skill"] == "zeppelin"


def test_why_says_how_the_message_was_read(box):
    assert "reads as a request to debug" in box.sm("match", SYMPTOM).stdout


def test_yes_takes_its_job_from_the_last_reply(box):
    box.init().record("offer", replied("The tests pass. Want me to commit these changes?"))
    box.record("question", replied("Should the button be blue, like the header?"))

    assert [box.say("yes, do that", session).skill for session in ("offer", "question")] == ["commit", None]


def test_each_task_gets_its_skill(box):
    reply, answer = box.init().say(THREE_TASKS), box.match(THREE_TASKS)
    match = Router(Catalogue([box.config / "skills"])).match(THREE_TASKS)

    assert sorted(reply.skills) == ["changelog", "open-pr", "root-cause"]
    assert [answer["skill"], *answer["also"]] == [match.skill, *match.also] == reply.skills
    assert all(SKILLS[name] in reply.note for name in reply.skills)


def test_a_loaded_skill_does_not_hide_another_tasks(box):
    assert box.init().say("update the changelog", "a").skills == ["changelog"]

    assert box.say("update the changelog, then open a pull request", "a").skills == ["open-pr"]


def test_a_close_rival_is_left_to_the_model(box):
    box.skill("diagnose", "Debug errors and crashes: reproduce, form a hypothesis, then test it.")

    reply, answer = box.init().say(SYMPTOM), box.match(SYMPTOM)

    assert sorted([answer["skill"], *answer["alternatives"]]) == ["diagnose", "root-cause"]
    assert reply.notice.endswith(f" (or {answer['alternatives'][0]})")
    assert f'A close rival is the skill named "{answer["alternatives"][0]}"' in reply.note


@pytest.mark.parametrize("forms", ["cruise cruises", "revise revising", "raise raising", "organise organized"])
def test_a_words_forms_have_one_stem(forms):
    assert len(set(stems(forms.split()))) == 1


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ("회의록을 정리하고 할일과 담당자를 추출합니다.", "지난주 회의록에서 담당자랑 할일 좀 추출해줘"),
        ("สรุปรายงานการประชุมและรายการงานที่ต้องทำ", "สรุปรายงานการประชุมของทีมให้หน่อย"),
    ],
)
def test_a_word_matches_with_no_space_after_it(box, description, message):
    box.skill("mine", description)

    assert box.match(message)["skill"] == "mine"
