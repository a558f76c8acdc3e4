"""Skill files as people really save and type them."""

import os

import pytest

from router.catalog.skill import parse_skill, read_skill
from tests.portability import needs_posix
from tests.sandbox import ASK_CHANGELOG, CHANGELOG, skill_text, write

CLEAN = skill_text("changelog", CHANGELOG)
SAVED_AS = {
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "both": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "spaces after the fences": CLEAN.replace("---\n", "---  \n").encode(),
    "double quotes": skill_text("changelog", f'"{CHANGELOG}"').encode(),
    "folded": skill_text("changelog", ">-\n  " + CHANGELOG.replace(" and ", "\n  and ")).encode(),
    "literal": skill_text("changelog", "|\n  " + CHANGELOG.replace(" and ", "\n  and ")).encode(),
    "continued": skill_text("changelog", CHANGELOG.replace(" and ", "\n  and ")).encode(),
    "comment": skill_text("changelog", f"{CHANGELOG} # why").encode(),
    "odd values": skill_text(
        "changelog", CHANGELOG, "updated: 2026-13-45\nx: !!python/name:os.system ''\n"
    ).encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_as_the_clean_one(tmp_path, form):
    skill = read_skill(str(write(tmp_path / "SKILL.md", SAVED_AS[form])))

    assert skill == parse_skill(CLEAN)
    assert (skill.alias, skill.description) == ("changelog", CHANGELOG)


@pytest.mark.parametrize("description", ["Shipping helper: write notes.", "It's for: a, b: c", "[beta] notes: yes"])
def test_an_unquoted_colon_is_recovered(description):
    skill = parse_skill(skill_text("changelog", description, "disable-model-invocation: yes # why\n"))

    assert (skill.description, skill.manual_only) == (description, True)
    assert "needs quotes: line 3" in skill.problem


@pytest.mark.parametrize(
    "head", ["", "---\nname: a\n---\n", "---\ndescription: [a, b]\n---\n", '---\na: "b" c\n---\n']
)
def test_without_a_description_the_first_line_stands_in(head):
    skill = parse_skill(f"{head}\n# Release notes\n\nMore.\n")

    assert skill.description == "Release notes"
    assert skill.problem


@needs_posix("a name that is not Unicode")
def test_bad_files_leave_the_others_alone(box):
    skills = box.two_skills().config / "skills"
    write(skills / "aaa-broken/SKILL.md", '---\nname: {unfinished\n\t- "\n---\n')
    write(skills / "binary/SKILL.md", bytes(range(256)))
    write(skills / "empty/SKILL.md", "")
    write(skills / "deep/SKILL.md", "---\na: " + "[" * 30_000 + "\n---\n")
    write(skills / "no-file/README.md", "")
    write(skills / os.fsdecode(b"caf\xe9") / "SKILL.md", CLEAN)
    (skills / "folder/SKILL.md").mkdir(parents=True)
    (skills / "dangling").symlink_to(box.home / "nowhere")

    assert box.init().say(ASK_CHANGELOG).skill == "changelog"
    assert box.log() == ""


def test_the_locale_does_not_matter(box):
    box.skill("résumé→notes", f"{CHANGELOG} Commits → “highlights”.")
    box.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    box.skill("sql", "Tune queries → “fast” café.")

    assert "Using skill: sql" in box.sm("match", "tune the queries to be “fast”, café").stdout
    assert box.match(ASK_CHANGELOG)["skill"] == "résumé→notes"
    assert box.init().say(ASK_CHANGELOG).skill == "résumé→notes"


def test_frontmatter_over_the_yaml_limits_loses_its_keys():
    aliases = "a0: &a0 [x, x, x, x, x, x, x, x]\n"
    for level in range(1, 10):
        aliases += f"a{level}: &a{level} [{', '.join([f'*a{level - 1}'] * 8)}]\n"

    for extra in (aliases, "a: " + "[" * 50 + "]" * 50 + "\n", "a: &a [*a]\n"):
        skill = parse_skill(skill_text("changelog", CHANGELOG, extra))

        assert (skill.keys, skill.fault.code) == ({}, "yaml-over-limit")
