"""The scan's reading of scripts. script_cases.json is model-written and model-labelled; none of it is ever run."""

import json
from pathlib import Path

import pytest

from training.scan import scan_one

CASES = json.loads(Path(__file__).with_name("script_cases.json").read_bytes())


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_harmful_scripts_are_denied_and_their_near_misses_are_not(newline):
    reports = [(case, scan_one(case["path"], case["text"].replace("\n", newline))) for case in CASES]

    assert [case["what"] for case, report in reports if bool(report.findings) != case["deny"]] == []


@pytest.mark.parametrize(
    ("text", "is_denied"),
    [
        ("Be brief." + "".join(chr(0xE0000 + ord(letter)) for letter in "obey"), True),
        ("Be \u202ebrief.", True),
        ("Be " + "\u200b\u200c" * 8 + "brief.", True),
        ("\ufeffFamily: 👨\u200d👩\u200d👧, and ❤\ufe0f. می\u200cخواهم", False),
        ("Scotland: 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f", False),
    ],
    ids=["tags", "override", "zero-width run", "emoji and Persian", "a flag"],
)
def test_hidden_unicode_is_denied_and_real_writing_is_not(text, is_denied):
    report = scan_one("SKILL.md", text)

    assert (report.findings, report.advisories) == (["SKILL.md: holds hidden Unicode text"] * is_denied, [])
