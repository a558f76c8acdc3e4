"""Frontmatter against the Agent Skills specification."""

import json
import unicodedata

import pytest

from router.catalog.skill import parse_skill
from router.doctor.specification import breaches
from tests.sandbox import CHANGELOG, SQL_TUNING, skill_text, write

NAMES = {
    "pdf-2": None,
    "a" * 64: None,
    "写真": None,
    "हिन्दी": None,
    "a" * 65: "its name is over 64 characters long",
    "Pdf": "its name has capital letters",
    "pdf_tools": "its name has characters other than letters, digits and hyphens",
    "-pdf": "its name starts or ends with a hyphen",
    "pdf--tools-": "its name starts or ends with a hyphen, and has two hyphens in a row",
}
KEYS = {
    f"license: MIT\ncompatibility: {'x' * 500}\nmetadata:\n  version: 1.0\nallowed-tools: Bash(git:*) Read": None,
    "allowed-tools: [Read, Grep]\nmodel: opus\ncontext: fork\nhooks: {Stop: []}\nuser-invocable: no": None,
    f"compatibility: {'x' * 501}": "its compatibility is not text of 1 to 500 characters",
    "compatibility:": "its compatibility is not text of 1 to 500 characters",
    "compatibility: [git]": "its compatibility is not text of 1 to 500 characters",
    "metadata: mine": "its metadata is not a mapping",
    "metadata:\n  tags: [a, b]": "its metadata has a value that is not text",
    "allowed-tools: {Bash: yes}": "its allowed-tools is not a list of tools",
}


def breach(text, folder="pdf"):
    found = [problem for problem, _ in breaches(parse_skill(text).keys, folder)]
    assert len(found) <= 1
    return found[0] if found else None


@pytest.mark.parametrize("name", NAMES)
def test_names(name):
    assert breach(skill_text(name, CHANGELOG), folder=name) == NAMES[name]


def test_the_name_is_given_and_is_the_folders():
    assert breach(f"---\ndescription: {CHANGELOG}\n---\n") == "it has no name"
    assert breach(skill_text("docx", CHANGELOG)) == "its name differs from its folder's"
    assert breach(skill_text("café", CHANGELOG), folder=unicodedata.normalize("NFD", "café")) is None


def test_the_descriptions_length():
    assert breach(skill_text("pdf", f">\n  {'é' * 1024}")) is None
    assert breach(skill_text("pdf", "é" * 1025)) == "its description has 1,025 characters, over the 1,024 allowed"


@pytest.mark.parametrize("lines", KEYS, ids=range(len(KEYS)))
def test_optional_keys(lines):
    assert breach(skill_text("pdf", CHANGELOG, f"{lines}\n")) == KEYS[lines]


def test_a_breach_is_a_warning_and_a_command_is_no_skill(box):
    box.skill("Release_Notes", CHANGELOG)
    write(box.config / "commands/Tune_SQL.md", f"---\ndescription: {SQL_TUNING}\n---\nTune it.\n")

    [finding] = json.loads(box.init().sm("doctor", "--json").stdout)["findings"]

    assert (finding["kind"], finding["is_error"]) == ("spec", False)
    assert finding["problem"].startswith("Release_Notes: its name has capital letters, and has characters")
