"""Finds skills that cannot load, and frontmatter that a host drops without a word."""

import os
import re
from collections.abc import Iterator
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from router.catalog.catalogue import LONGEST_BODY
from router.catalog.skill import Skill, read_skill
from router.catalog.walk import Walk
from router.doctor.finding import Finding
from router.index.build.fields import LONGEST_DESCRIPTION

_KEYS = (
    *("name", "description", "when_to_use", "allowed-tools", "argument-hint"),
    *("disable-model-invocation", "user-invocable"),
)
_CUT_BY_COMMENT = re.compile(
    r"^(description|when_to_use):[ \t]*(?:\n[ \t]+|[ \t])[^\s\"'>|#](?:.|\n[ \t])*?(?<=[ \t])(#.*)", re.MULTILINE
)
_WHOLE_BLOCK = re.compile(r"---[ \t]*\n(.*?)^---", re.DOTALL | re.MULTILINE)
# The first that a reason holds gives its remedy.
_REMEDIES = {
    "shadowed": "Rename or remove one of the two.",
    "dangling": "Point the link at the skill again, or delete it.",
    "too deep": "Move or link each skill directly into the skills folder.",
    "exactly that name": "Rename the file.",
    "no SKILL.md": "Add a SKILL.md, or move the folder away.",
    "needs quotes": "Put the value in quotes.",
    "not valid YAML": "Mend that line. Any text, quotes included, is safe indented on the line after `KEY: >`.",
    "blank line": "Delete it.",
    "no frontmatter": "Open the file with ---, name: and description: lines, and a closing ---.",
    "no description": "Add a description: line that says what the skill does and when to use it.",
    "its name": "Give it a name: of lower-case letters, digits and hyphens.",
    "UTF-8": "Save the file as UTF-8.",
}


def file_findings(walk: Walk, skill_folders: list[str]) -> Iterator[Finding]:
    for path, reason in walk.broken:
        is_shadowed = "shadowed by" in reason
        yield Finding("shadowed" if is_shadowed else "broken", path, reason, _remedy(reason), not is_shadowed)
    for entry in walk.entries.values():
        skill = walk.skill(entry)
        # A command file needs no frontmatter.
        if skill.problem and not (entry.is_command and skill.readable and not skill.head):
            is_broken = skill.is_broken(entry.is_command)
            kind = "broken" if is_broken else "frontmatter"
            yield Finding(kind, entry.path, f"{entry.name}: {skill.problem}", _remedy(skill.problem), is_broken)
        for problem, remedy in _dropped(skill):
            yield Finding("frontmatter", entry.path, f"{entry.name}: {problem}", remedy)
    for folder in skill_folders:
        is_a_skill = any(entry.path == f"{folder}/SKILL.md" for entry in walk.entries.values())
        for child in () if is_a_skill else walk.children(folder):
            if child.name.endswith(".md") and child.is_file() and _opens_with_frontmatter(child.path):
                remedy = f"Move it to {os.path.join(folder, child.name[:-3], 'SKILL.md')}."
                yield Finding("broken", child.path, "a skill needs a folder of its own", remedy, is_error=True)


def _remedy(reason: str) -> str:
    return next((remedy for sign, remedy in _REMEDIES.items() if sign in reason), "Mend or remove it.")


def _opens_with_frontmatter(path: str) -> bool:
    return read_skill(path).described


def _dropped(skill: Skill) -> Iterator[tuple[str, str]]:
    for key in skill.keys:
        if (meant := _key_meant(key)) and meant not in skill.keys:
            yield f"the key {key} is ignored", f"Spell it {meant}."
    for key, comment in _CUT_BY_COMMENT.findall(skill.head):
        if comment.strip() not in str(skill.keys.get(key, comment)):
            yield f"YAML cuts its {key} short at ` #`", "Put the value in quotes."
    block = _WHOLE_BLOCK.match(skill.head + skill.body[:LONGEST_BODY]) if skill.keys else None
    if block and "---" in block[1]:
        line = block[1].partition("---")[0].count("\n") + 2
        yield (
            f"Claude Code ends its frontmatter early, at the --- on line {line}",
            "Use fewer than three dashes there.",
        )
    if len(skill.description) + len(skill.when_to_use) > LONGEST_DESCRIPTION:
        problem = f"only the first {LONGEST_DESCRIPTION:,} characters of its description are shown to the model"
        yield problem, "Shorten it, and put what triggers it first."
    given = skill.keys.get("user-invocable", "true")
    if isinstance(given, str) and given != "false" and given.lower() in ("false", "no", "off", "0"):
        yield f"user-invocable: {given} leaves it invocable", "Write user-invocable: false."
    if len(skill.instructions) > LONGEST_BODY and skill.user_invocable:
        yield f"its body is over {LONGEST_BODY:,} characters, so /skill refuses it", "Move detail into other files."


@cache
def _key_meant(key: str) -> str:
    """The key that this one misspells, or ""."""
    if key in _KEYS:
        return ""

    def letters(text: str) -> str:
        return re.sub(r"[-_ ]", "", text.lower())

    found = process.extractOne(key, _KEYS, scorer=OSA.distance, processor=letters, score_cutoff=len(key) // 8)
    return found[0] if found else ""
