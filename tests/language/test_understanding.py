"""The lexicon, typos and context."""

import configparser
from pathlib import Path

import pytest

from router.language.terms import words
from router.language.wordlists import FOLDER, entries
from router.lexicon.files import LANGUAGES, SHIPPED
from tests.sandbox import write

BEES = "[beekeeping]\nabout: apiary, beekeeping, hive inspection\nasks: quarrelsome colony; missing queen\n"
ASK_BEES = "my colony got quarrelsome and the queen is missing, sort it out"


def test_every_shipped_concept_is_whole():
    parsers = [configparser.ConfigParser(interpolation=None) for _ in Path(SHIPPED).glob("*.ini")]
    concepts = []
    for parser, path in zip(parsers, Path(SHIPPED).glob("*.ini"), strict=True):
        parser.read(path, encoding="utf-8")
        concepts += [(name, set(filter(parser[name].get, parser[name]))) for name in parser.sections()]

    assert len(concepts) > 500
    assert [name for name, keys in concepts if keys != {"about", "asks", "words", *LANGUAGES}] == []


@pytest.mark.parametrize("name", [path.stem for path in Path(FOLDER).glob("*.txt") if path.stem != "file_kinds"])
def test_word_lists_are_spelled_as_the_analyser_reads(name):
    assert [entry for entry in entries(name) if " ".join(words(entry)) != entry] == []


def test_a_symptom_ranks_first_the_skill_that_names_the_technique(box):
    box.two_skills().skill(
        "history-surgery", "Undo git mistakes with the reflog: recover commits and repair history."
    )
    messages = ["I did a hard reset and my work from this morning is gone", "восстановить потерянные коммиты"]

    english, russian = box.batch(*messages)

    assert english["ranking"][0]["skill"] == russian["ranking"][0]["skill"] == "history-surgery"
    assert "lexicon" in box.sm("match", messages[0]).stdout


@pytest.mark.parametrize("message", ["muchas gracias", "vielen Dank!", "спасибо", "谢谢", "ありがとうございます"])
def test_chat_in_other_languages(box, message):
    assert box.two_skills().match(message)["action"] == "none"


def test_negation_in_other_languages(box):
    negated = [
        "no quiero el changelog ni las release notes",
        "不要写 changelog release notes",
        "changelog release notes は不要です",
    ]
    wanted = [
        "escribe el changelog y las release notes",
        "写 changelog release notes",
        "changelog release notes を書いて",
    ]

    assert [answer["skill"] for answer in box.two_skills().batch(*negated, *wanted)] == [None] * 3 + [
        "changelog"
    ] * 3


@pytest.mark.parametrize(
    "saved", [BEES.encode(), BEES.replace("\n", "\r\n").replace(": ", " = ").encode("utf-8-sig")]
)
def test_users_can_add_concepts(box, saved):
    box.two_skills().skill("apiary", "Beekeeping: plan a hive inspection.")
    assert box.match(ASK_BEES)["skill"] is None

    write(box.data / "lexicon/mine.ini", saved)

    assert box.match(ASK_BEES)["skill"] == "apiary"


@pytest.mark.parametrize(("content", "cause"), [("about: x\n", "line: 1"), ("[a]\nword: x\n", "the key word")])
def test_a_bad_concept_file_is_named_and_affects_no_other(box, content, cause):
    box.skill("apiary", "Beekeeping: plan a hive inspection.")
    write(box.data / "lexicon/mine.ini", BEES)
    bad = write(box.data / "lexicon/bad.ini", content)

    done = box.sm("match", ASK_BEES)

    assert "apiary" in done.stdout.split("\n")[0]
    assert f"{bad} was left out" in done.stderr
    assert cause in done.stderr


def test_typos_are_corrected(box):
    typos = ["write the chnagelog", "write the changlog", "write the changellog", "write the changelpg"]

    assert [answer["skill"] for answer in box.two_skills().batch(*typos)] == ["changelog"] * 4
    assert "chnagelog read as changelog" in box.sm("match", typos[0]).stdout


def test_real_words_and_names_are_never_corrected(box):
    box.skill("commit", "Write a commit message, a resume or a contract for the docker image.")
    real = ["commix", "contact", "decker", "docket", "contrato", "Dockar"]

    corrected = [
        word for word in [*real, "dockar"] if "read as" in box.sm("match", f"write the {word} message").stdout
    ]

    assert corrected == ["dockar"]


def test_context_breaks_a_tie_and_fades_when_the_subject_changes(box):
    box.skill("for-python", "Write unit tests in Python with pytest.")
    box.skill("for-rust", "Write unit tests in Rust with cargo.")
    ask = "write unit tests for this"

    answers = box.batch(
        {"message": ask, "recent_files": ["src/main.rs"]},
        {"message": ask, "recent_files": ["app/views.py"]},
        {"message": ask, "recent_messages": ["the cargo build is fixed", "now over to the python service"]},
        {"message": f"{ask} Python module with pytest", "recent_files": ["src/main.rs"]},
    )

    assert [answer["skill"] for answer in answers] == ["for-rust", "for-python", "for-python", "for-python"]
