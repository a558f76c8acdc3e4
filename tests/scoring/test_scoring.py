"""The score, the bands and the tiebreaks."""

import shutil
from pathlib import Path

import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from router.catalog.skill import read_skill
from router.commands.common import current_scorer
from router.hosts.claude import Claude
from router.index.build.fields import fields_of
from router.index.build.profiling import term_weights
from router.jobs.turns import read_message
from router.language.request import Request
from router.scoring.curves import FITTED
from router.scoring.query import Context
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, CHANGELOG, SQL_TUNING, write

EXAMPLES = Path(__file__).parents[2] / "examples/skills"
MESSAGES = [
    "Can you make a pitch deck from my notes about the zebra migration?",
    "the orders query is slow in Postgres, and the test for it is flaky",
    "remove duplicate rows from customers.csv and summarise the meeting",
]


@pytest.fixture
def examples(box):
    shutil.copytree(EXAMPLES, box.config / "skills")
    return box


def hinted_message(box):
    """A message that scores from 5 to under 7, wherever the fitted curves put that."""
    fillers = "for the orchard near the harbour before winter with lanterns and ladders beside the barn".split()
    tasks = ("write release notes", "write notes", "list merged commits", "list the commits", "changelog")
    messages = [" ".join([task, *fillers[:length]]) for task in tasks for length in range(len(fillers))]
    answers = zip(messages, box.batch(*messages), strict=True)
    return min(answers, key=lambda pair: (pair[1]["action"] != "hint", abs(pair[1]["score"] - 6)))[0]


@pytest.mark.parametrize("message", MESSAGES)
def test_the_cosine_is_scikit_learns(examples, message):
    scored = current_scorer(Claude(str(examples.project))).rank(read_message(Request(message)), Context())
    query, ranking = scored.query, scored.candidates
    documents = [term_weights(fields_of(c.name, read_skill(c.profile.entry.path)))[0] for c in ranking]

    matrix = DictVectorizer().fit_transform([{t.text: t.weight for t in query.stems + query.pairs}, *documents])

    assert len(ranking) > 1
    assert [c.match.cosine for c in ranking] == pytest.approx(cosine_similarity(matrix)[0, 1:], rel=0.02)


def test_the_parts_add_up_and_set_the_band(examples):
    for answer in examples.batch(*MESSAGES, ASK_CHANGELOG, "water the plants near the new version of the shed"):
        best = answer["ranking"][0]
        assert answer["action"] == ("use" if best["score"] >= 7 else "hint" if best["score"] >= 5 else "none")
        for row in answer["ranking"]:
            assert row["score"] == pytest.approx(row["trigger"] + row["intent"] + row["domain"])


def test_a_whole_quoted_phrase_earns_four_and_a_part_less(examples):
    whole, part, inside = examples.batch("put together a pitch deck", "put together a pitch", "mend the pitchfork")

    assert whole["ranking"][0]["trigger"] == 4 > part["ranking"][0]["trigger"] > 0
    assert "slide-deck" not in [row["skill"] for row in inside["ranking"]]


def test_context_picks_but_never_fires(examples):
    context = {"recent_files": ["db/orders.sql"], "recent_messages": ["the Postgres query plan has no index"]}

    [answer] = examples.batch({"message": "please go over the whole thing once more", **context})

    assert (answer["action"], answer["ranking"][0]["skill"]) == ("none", "sql-tuning")
    assert 0 < answer["ranking"][0]["domain"] <= 2


def test_what_a_skill_is_not_for_is_no_evidence(box):
    box.skill("photos", "Resize photos. Do not use for release notes or a changelog from merged commits.")

    assert box.match(ASK_CHANGELOG)["ranking"] == []


def test_tiebreaks_in_order(box):
    box.skill("b-user", CHANGELOG)
    box.skill("a-user", CHANGELOG)
    assert box.match(ASK_CHANGELOG)["skill"] == "a-user"

    box.skill("c-project", CHANGELOG, root=box.project / ".claude/skills")
    assert box.match(ASK_CHANGELOG)["skill"] == "c-project"

    box.skill("d-user", f"{CHANGELOG} Never invoke this proactively.")
    assert box.match(ASK_CHANGELOG)["skill"] == "c-project"

    box.skill("d-user", f"{CHANGELOG} Use proactively.")
    box.skill("e-user", "Resize photos. Always trigger.")
    assert box.match(ASK_CHANGELOG)["skill"] == "d-user"


def test_a_hint_is_withheld_when_unattended(box):
    message = hinted_message(box.two_skills().init())

    assert box.say(message).notice == "Hint: changelog — invoking"
    assert box.say(message, CLAUDE_CODE_SESSION_ATTENDED="0").raw == {}
    assert box.say(ASK_CHANGELOG, CLAUDE_CODE_SESSION_ATTENDED="0").skill == "changelog"


def test_a_command_file_is_hinted_at_like_a_skill(box):
    message = hinted_message(box.two_skills())
    write(box.config / "commands/changelog.md", (box.config / "skills/changelog/SKILL.md").read_text())
    shutil.rmtree(box.config / "skills/changelog")

    assert box.match(message)["action"] == "hint"


def test_a_tiebreak_never_silences(box):
    message = hinted_message(box.two_skills())
    box.skill("publish", CHANGELOG, root=box.project / ".claude/skills")

    assert box.match(message)["skill"] == "changelog"


def test_a_skill_that_only_ends_by_shipping_is_no_risk(box):
    box.two_skills().skill("changelog", CHANGELOG.replace("Write", "Write, check and ship"))

    assert box.match(hinted_message(box))["action"] == "hint"


def test_a_hint_is_withheld_where_a_wrong_guess_costs_more(box):
    message = hinted_message(box.two_skills())
    box.skill("changelog", CHANGELOG.replace("Write", "Write and send"))

    withheld, clear = box.batch(message, ASK_CHANGELOG)

    assert (withheld["action"], clear["action"]) == ("none", "use")
    assert "acts on the outside world" in withheld["reason"]


@pytest.mark.parametrize("line", ["not json", "[]", '{"message": 1}', '{"message": "a", "recent_files": "a.py"}'])
def test_a_bad_batch_line_is_named(box, line):
    done = box.sm("match", "--batch", stdin=f'\ufeff{{"message": "hi"}}\r\n\r\n{line}\n', status=1)

    assert "line 3" in done.stderr
    assert len(done.stdout.splitlines()) == 1


def test_a_weight_for_a_feature_that_is_not_measured_is_an_error(examples, monkeypatch):
    monkeypatch.setitem(FITTED["curves"]["intent"], "renamed_feature", 1.0)

    with pytest.raises(LookupError, match="renamed_feature"):
        current_scorer(Claude(str(examples.project))).rank(read_message(Request(MESSAGES[0])), Context())


def test_an_earlier_topic_does_not_fire_a_skill_that_shares_no_word_with_the_message(box):
    box.skill("sql-tuning", SQL_TUNING)
    messages = [ASK_CHANGELOG, "merge the two guest lists for the wedding", "commit to a reading habit this year"]

    answers = box.batch(*({"message": message, "recent_messages": [ASK_SQL]} for message in messages))

    assert [answer["skill"] for answer in answers] == [None] * 3
