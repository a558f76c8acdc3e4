"""Finds skills and plugins that cannot load, and frontmatter that a host drops without a word."""

import os
import re
from collections.abc import Iterator
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from router.catalog import UNTAUGHT, Entry, bare_name
from router.catalog.catalogue import LONGEST_BODY
from router.catalog.skill import Skill, read_skill
from router.catalog.walk import Walk
from router.doctor.finding import Finding, named
from router.doctor.specification import breaches
from router.hosts.host import Host
from router.hosts.trust import Trust
from router.index.build.fields import LONGEST_DESCRIPTION
from router.system.paths import joinpath

_KEYS = (
    *("name", "description", "when_to_use", "allowed-tools", "argument-hint"),
    *("disable-model-invocation", "user-invocable"),
)
_CUT_BY_COMMENT = re.compile(
    r"^(description|when_to_use):[ \t]*(?:\n[ \t]+|[ \t])[^\s\"'>|#](?:.|\n[ \t])*?(?<=[ \t])(#.*)", re.MULTILINE
)
_WHOLE_BLOCK = re.compile(r"---[ \t]*\n(.*?)^---", re.DOTALL | re.MULTILINE)


def file_findings(host: Host, walk: Walk, trust: Trust) -> Iterator[Finding]:
    yield from _left_out(host, walk, trust)
    for entry in walk.entries.values():
        yield from _in_file(entry, walk.skill(entry), trust.may_show(entry))
    for folder, _ in host.skill_folders():
        yield from _loose_files(folder, walk)


def _left_out(host: Host, walk: Walk, trust: Trust) -> Iterator[Finding]:
    """What the walk made no entry for. It is the user's own if a walk without the project meets it too."""
    users_own = set()
    if any(fault != fault.discreet for _, fault in walk.broken):
        users_own = set(host.without_project().walk().broken)
    for path, fault in walk.broken:
        may_show = (path, fault) in users_own or trust.may_show(Entry("", "project", path, False, UNTAUGHT, ()))
        problem = str(fault) if may_show else fault.discreet
        if fault.code == "shadowed":
            yield Finding("shadowed", path, problem, fault.remedy)
        else:
            yield Finding("broken", path, problem, fault.remedy, is_error=True)


def _in_file(entry: Entry, skill: Skill, may_show: bool) -> Iterator[Finding]:
    name = named(entry.name)
    is_broken = skill.is_broken(entry.is_command)
    is_plain_command = entry.is_command and skill.readable and not skill.head  # It needs no frontmatter.
    if skill.fault and not is_plain_command:
        problem = str(skill.fault) if may_show else skill.fault.discreet
        kind = "broken" if is_broken else "frontmatter"
        yield Finding(kind, entry.path, f"{name}: {problem}", skill.fault.remedy, is_broken)
    for problem, remedy in [*_misspelt_keys(skill, may_show), *_cut_short(skill), *_over_limits(skill)]:
        yield Finding("frontmatter", entry.path, f"{name}: {problem}", remedy)
    if not is_broken and not entry.is_command and entry.origin != "bundled":
        for problem, remedy in breaches(skill.keys, _folder_name(entry)):
            yield Finding("spec", entry.path, f"{name}: {problem}", remedy)


def _folder_name(entry: Entry) -> str:
    """A plugin that is one skill lies in a folder that the host has named, after the plugin's version."""
    if entry.origin == "plugin":
        return bare_name(entry.name)
    return os.path.basename(os.path.dirname(entry.path))


def _loose_files(folder: str, walk: Walk) -> Iterator[Finding]:
    if os.path.exists(joinpath(folder, "SKILL.md")):
        return  # The folder is itself a skill, and the files are its own.
    for child in walk.children(folder):
        stem, extension = os.path.splitext(child.name)
        # A link may lead to any file of the user's, which is not ours to open.
        if extension == ".md" and child.is_file(follow_symlinks=False) and read_skill(child.path).described:
            remedy = f"Move it to {joinpath(folder, stem, 'SKILL.md')}."
            yield Finding("broken", child.path, "a skill needs a folder of its own", remedy, is_error=True)


def _misspelt_keys(skill: Skill, may_show: bool) -> Iterator[tuple[str, str]]:
    for key in skill.keys:
        meant = _key_meant(key)
        if meant and meant not in skill.keys:
            which = f"the key {named(key)}" if may_show else "a misspelt key"
            yield f"{which} is ignored", f"Spell it {meant}."


def _cut_short(skill: Skill) -> Iterator[tuple[str, str]]:
    for key, comment in _CUT_BY_COMMENT.findall(skill.head):
        if comment.strip() not in str(skill.keys.get(key, comment)):
            yield f"YAML cuts its {key} short at ` #`", "Put the value in quotes."
    block = _WHOLE_BLOCK.match(skill.head + skill.body[:LONGEST_BODY])
    if skill.keys and block and "---" in block[1]:
        line = block[1].partition("---")[0].count("\n") + 2
        problem = f"Claude Code ends its frontmatter early, at the --- on line {line}"
        yield problem, "Use fewer than three dashes there."


def _over_limits(skill: Skill) -> Iterator[tuple[str, str]]:
    if len(skill.description) + len(skill.when_to_use) > LONGEST_DESCRIPTION:
        problem = f"only the first {LONGEST_DESCRIPTION:,} characters of its description are shown to the model"
        yield problem, "Shorten it, and put what triggers it first."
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
