"""Seeded properties that hold for any input."""

import random
import shutil
import sys
from pathlib import Path

import pytest

from router.catalog import UNTAUGHT, Entry
from router.catalog.skill import parse_skill
from router.commands.common import current_scorer
from router.hosts.claude import Claude
from router.index.build.profiling import profile_of
from router.jobs.turns import read_message
from router.language.request import Request
from router.scoring.decision import decide
from router.scoring.explain import evidence_lines
from router.scoring.query import Context
from tests.sandbox import write

EXAMPLES = sorted((Path(__file__).parents[1] / "examples/skills").glob("*/SKILL.md"))
WORDS = " ".join(path.read_text() for path in EXAMPLES).split()
ODDITIES = [
    *(
        "```",
        "~~~",
        '"',
        "'",
        "“",
        "`",
        "\n",
        "\r\n",
        "\n\n",
        "\t",
        "    ",
        "> ",
        "@@ ",
        "/",
        "$",
        "a.py",
        "x/y.z/",
    ),
    *(
        "<pasted_content",
        "</pasted_content",
        ">",
        "don't",
        "do",
        "is",
        "?",
        "不要",
        "は不要です",
        "спасибо",
        "ﬁ",
        "İ",
    ),
    *(
        "\ud83d",
        "\0",
        "\x1b",
        "\u2028",
        "\u200b",
        "🙂",
        "ｶﾞ",
        "½",
        "---",
        ": ",
        "- ",
        "&a",
        "*a",
        "[",
        "{",
        "|",
        "#",
    ),
]


def noise(chance, length):
    pieces = [chance.choice(ODDITIES if chance.random() < 0.3 else WORDS) for _ in range(length)]
    return "".join(piece + chance.choice(("", " ", " ", " ")) for piece in pieces)


def read(message):
    return read_message(Request(message))


def install(home, files):
    for path in files:
        write(home / ".claude/skills" / path.parent.name / "SKILL.md", path.read_text())
    return current_scorer(Claude(str(home)))


@pytest.fixture
def scorer(scratch_home):
    return install(scratch_home, EXAMPLES)


def test_any_message_gets_parts_that_are_in_range_and_add_up(scorer):
    chance, fired = random.Random(1), 0
    for _ in range(600):
        context = Context([noise(chance, 2)], [noise(chance, 6)]) if chance.random() < 0.5 else Context()
        decision = decide(read(noise(chance, chance.choice((0, 1, 3, 8, 30)))), context, scorer)
        fired += decision.skill is not None
        for candidate in decision.ranking:
            trigger, intent, domain = candidate.points.values()
            assert (0 <= trigger <= 4, 0 <= intent <= 4, 0 <= domain <= 2) == (True, True, True)
            assert candidate.score == pytest.approx(trigger + intent + domain)
            assert evidence_lines(candidate.match, {})
        assert decision.skill is None or decision.ranking[0].score >= 5
    assert fired > 20


def test_any_skill_file_gets_a_profile(scorer):
    chance = random.Random(2)
    for _ in range(400):
        keys = "".join(
            f"{key}: {noise(chance, chance.choice((0, 1, 9)))}\n" for key in ("name", "description", "tags")
        )
        text = f"---\n{keys}---\n{noise(chance, 20)}".encode(errors="replace").decode()
        profile = profile_of(
            Entry("name", "user", "", False, UNTAUGHT, ()), parse_skill(text), scorer.library.lexicon
        )

        assert list(profile.keys) == sorted(set(profile.keys))
        assert profile.norm > 0


def test_the_order_in_which_files_arrive_changes_no_result(scorer, scratch_home):
    chance = random.Random(3)
    messages = [noise(chance, 8) for _ in range(200)]

    def results(scorer):
        return [[(c.name, c.points) for c in decide(read(m), Context(), scorer).ranking] for m in messages]

    at_once = results(scorer)
    shutil.rmtree(scratch_home / ".claude")
    shuffled = chance.sample(EXAMPLES, len(EXAMPLES))
    install(scratch_home, shuffled[:3])

    assert results(install(scratch_home, shuffled[3:])) == at_once


@pytest.mark.parametrize(
    "piece", ["slow query ", "a\n", '" ', "don't ", "```x", "<pasted_content>", "a.b/", "不", "a."]
)
def test_work_is_at_most_linear_in_a_messages_length(scorer, piece):
    """Counts the lines of Python that run, which unlike a time does not depend on the machine."""

    def steps(repeats):
        count = 0

        def trace(*_):
            nonlocal count
            count += 1
            return trace

        sys.settrace(trace)
        try:
            decide(read(piece * repeats), Context(), scorer)
        finally:
            sys.settrace(None)
        return count

    assert steps(800) <= 9 * steps(100)
    assert steps(32_000) <= 9 * steps(4_000)
