"""From a repeated request to a new skill, and the advice on a newly installed one."""

import json
import shutil

import pytest

from tests.sandbox import ASK_CHANGELOG, ASK_SQL, SM, Sandbox, write

LETTERS = [
    "Write a cover letter for the nurse job at Mercy Hospital",
    "Write a cover letter for a barista job at Blue Bottle",
    "Write a cover letter for an analyst job at Acme",
]
FOURTH = "Write a cover letter for a teacher job in Leeds"
NAME = "write-cover-letter-job"
OFFER = (
    "I noticed you've asked for “write cover letter job” 3 times this session. "
    f"Want me to create a {NAME} skill so it auto-triggers next time?"
)
GIFS = [
    "Convert this video clip to an animated GIF",
    "Turn my screen recording into a GIF",
    "Make an animated GIF out of intro.mp4",
]
MEALS = [
    "Give me a recipe for dinner with chicken and rice",
    "What can I cook tonight with eggs and spinach?",
    "Suggest a vegetarian meal I could make for supper",
]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("home")).two_skills().init()


@pytest.fixture
def shared(installed):
    """For tests that change no skill: the index is kept, and what was learnt is not."""
    yield installed
    assert installed.log() == ""
    for folder in ("learnt", "cache/conversations"):
        shutil.rmtree(installed.data / folder, ignore_errors=True)


def notices(box, messages, session="a", **env):
    return [box.say(message, session, **env).notice for message in messages]


def test_the_third_request_brings_the_offer_and_the_fourth_is_routed(box):
    box.two_skills().init()

    assert notices(box, [LETTERS[0], ASK_SQL, LETTERS[1]]) == ["", "Using skill: sql-tuning", ""]
    offer = box.say(LETTERS[2], "a")

    assert offer.notice == OFFER
    assert OFFER in offer.note and f"run `{SM} new {NAME} --description" in offer.note
    assert not any(b"barista" in file.read_bytes() for file in box.data.glob("cache/conversations/*"))
    box.sm("new", NAME, *(part for letter in LETTERS for part in ("--example", letter)))
    assert box.say(FOURTH, "a").notice == f"Using skill: {NAME}"
    assert box.log() == ""


@pytest.mark.parametrize("requests", [GIFS, MEALS], ids=["shared words", "a shared concept"])
def test_paraphrases_are_repeats(shared, requests):
    *before, offer = notices(shared, requests)

    assert before == ["", ""] and offer.startswith("I noticed you've asked for “")


@pytest.mark.parametrize(
    "requests",
    [
        [LETTERS[0], "try again", "try again"],
        [LETTERS[0], "No, write a cover letter for the porter job", "Write the cover letter for that job again"],
        ["Write a regex that matches emails", "The regex fails on plus signs", "Your regex also matches spaces"],
        [LETTERS[0], GIFS[0], MEALS[0]],
    ],
    ids=["retries", "corrections", "complaints", "different tasks"],
)
def test_what_is_no_repeat(shared, requests):
    assert notices(shared, requests) == ["", "", ""]


def test_a_task_that_a_skill_covers_is_never_offered(shared):
    assert notices(shared, [ASK_CHANGELOG] * 4) == ["Using skill: changelog", "", "", ""]


def test_the_requests_must_share_a_conversation(shared):
    assert [shared.say(letter).raw for letter in LETTERS] == [{}, {}, {}]


def test_an_unattended_run_gets_no_offer(shared):
    assert notices(shared, LETTERS, CLAUDE_CODE_SESSION_ATTENDED="0") == ["", "", ""]


def test_an_offer_that_was_declined_does_not_return(shared):
    assert notices(shared, LETTERS) == ["", "", OFFER]

    assert not any(notices(shared, ["no thanks", FOURTH, *LETTERS, *GIFS]))
    assert not any(notices(shared, [FOURTH, *LETTERS], "another"))


def test_skill_creator_gets_the_requests_and_learning_must_be_on(box):
    box.skill("skill-creator", "Create new agent skills and improve existing ones.")
    config = write(box.data / "config.yaml", "learn: false\n")
    assert notices(box.init(), LETTERS, "off") == ["", "", ""]
    config.unlink()

    note = [box.say(letter, "on") for letter in LETTERS][-1].note

    assert f"use the skill-creator skill to make a skill named {NAME}, and give it the three requests" in note
    assert f"{SM} new" not in note


def test_sm_new_writes_a_valid_skill_and_overwrites_nothing(box):
    description = 'Plan café menus: "prix fixe" #1 --- and more'

    made = json.loads(box.sm("new", "menus", "--description", description, "--example", FOURTH, "--json").stdout)

    path = box.config / "skills/menus/SKILL.md"
    assert made == {"skill": "menus", "path": str(path)}
    written = path.read_text()
    assert written.count("---") == 2 and FOURTH not in written
    listing = json.loads(box.sm("list", "--json").stdout)
    assert (listing["skills"][0]["description"], listing["broken"]) == (description.replace("---", "—"), [])
    assert box.match(FOURTH)["skill"] == "menus"
    assert "menus already exists" in box.sm("new", "menus", "--project", status=1).stderr
    for name in ("Menus", "../menus", "two words", "sm", "x" * 65):
        assert "lower-case letters, digits and single hyphens" in box.sm("new", name, status=1).stderr
    assert "may have 1,024 characters" in box.sm("new", "long", "--description", "x" * 1_025, status=1).stderr
    assert path.read_text() == written and list(path.parents[1].iterdir()) == [path.parent]
    box.sm("new", "box-kites", "--project")
    assert (box.project / ".claude/skills/box-kites/SKILL.md").exists()


def test_advice_on_a_newly_installed_skill_comes_once(box):
    def advice(**env):
        first, *others = box.say(ASK_SQL, **env).notice.splitlines()
        assert first == "Using skill: sql-tuning"
        box.settle()
        return others

    box.two_skills().skill("old-helper", "Helps with things.")
    box.init()
    assert advice() == []

    box.skill("helper", "Helps with things.")
    box.skill("kites", "Design and fly box kites.")
    box.skill("notes", "Write release notes and a changelog from the merged commits.")
    assert advice(CLAUDE_CODE_SESSION_ATTENDED="0") == []
    vague, colliding = advice()

    assert vague.startswith("skill-matcher: helper is hard to trigger")
    assert colliding.startswith("skill-matcher: notes and changelog may take each other's messages")
    assert all("/sm teach" in line and "skill-creator" in line for line in (vague, colliding))
    assert advice() == []

    box.skill("aide", "Helps with stuff.")
    box.skill("assistant", "Helps with stuff.", root=box.project / ".claude/skills")
    [in_a_project_first_seen] = advice()
    assert in_a_project_first_seen.startswith("skill-matcher: aide is hard to trigger")
