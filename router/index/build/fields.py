"""Sorts a skill's text into fields, and lists the phrases that should trigger it."""

import re
from dataclasses import dataclass

from router.catalog import UNTAUGHT, Lesson, bare_name
from router.catalog.skill import Skill
from router.index.build.stuffing import without_stuffing
from router.language.terms import split_camel_case

# The host itself shows the model no more of a description than this.
LONGEST_DESCRIPTION = 1_536
# A body says most about its skill at the start. Past LONGEST_BODY it is not read.
INTRODUCTION, MAIN_BODY, LONGEST_BODY = 600, 12_000, 32_000
_SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+(?![a-z])|(?<=[。！？])")
_EXCLUSION = re.compile(
    r"\b(?:(?:do not|don['’]t|never|should not|must not|does not|not to be) "
    r"(?:be )?(?:use|trigger|invoke|activate|apply|cover|handle|load)|not (?:intended |meant )?for\b"
    r"|skip (?:for|when|if)\b|out of scope)|(?-i:\bNOT\b|^Not\b|\bSKIP\b)",
    re.IGNORECASE,
)
_REFERRAL = re.compile(
    r"^(?:for|if|to) .{3,200}?[, ] ?(?:use|see|prefer|→|->) (?:the )?[`/]?\w+[-:]\w|\buse .{1,60} instead\b",
    re.IGNORECASE,
)
_QUOTED = re.compile(
    r"[\"“「]([^\"“”「」]{2,100})[\"”」]|(?<!\w)['‘]((?:[^'‘’]|(?<=\w)['’](?=\w)){2,100})['’](?!\w)"
)
_TRIGGER_CUE = re.compile(
    r"\b(?:use[sd]?|invoke|activates?|apply|load)\b[^.]{0,30}?\b(?:when(?:ever)?|for|if|to)\b"
    r"|\btrigger(?:s|ed)?\b(?: (?:on|when|with|by|include|phrases|words))?|\bkeywords\b",
    re.IGNORECASE,
)
_ASKER = re.compile(
    r"\b(?:(?:the|a) )?(?:user|someone)s? (?:\w+ly )?(?:asks?|wants?|needs?|says?|mentions?|requests?|is|has)\b"
    r"|\basked\b|\bthis skill\b",
    re.IGNORECASE,
)
_ALTERNATIVES = re.compile(r"[,;:()—–、，；]|\s(?:or|and|-)\s")
_HEADING = re.compile(r"#{1,6}\s+(.*)|\*\*([^*]{3,60})\*\*:?\s*$")
_USE_HEADING = re.compile(r"when to|use (?:this|when|cases?)|trigger|activat|example (?:prompt|request|quer)", re.I)
_AVOID_HEADING = re.compile(r"\bnot\b|n['’]t|out of scope|related|see also|non-goal", re.IGNORECASE)


@dataclass
class Fields:
    texts: dict[str, str]
    phrases: dict[str, list[str]]  # By kind: name, taught, listed, condition, described, section.


def fields_of(name: str, skill: Skill, lesson: Lesson = UNTAUGHT) -> Fields:
    examples, taught_words, _ = lesson
    names = list(dict.fromkeys(filter(None, (bare_name(name), skill.alias[:100]))))
    names += [split for split in map(split_camel_case, names) if split not in names]
    wanted = _without_exclusions(skill.description[:LONGEST_DESCRIPTION])
    conditions = _without_exclusions(skill.when_to_use[:LONGEST_DESCRIPTION])
    *sentences, keywords = without_stuffing(
        [*wanted, *conditions, ", ".join(skill.triggers)], skill.body[:LONGEST_BODY]
    )
    conditions = sentences[len(wanted) :]
    wanted = sentences[: len(wanted)]
    triggers = keywords.split(", ")
    body = _body_fields(skill.body[:MAIN_BODY])
    summary = "\n".join(wanted + conditions)
    described = []
    for sentence in wanted:
        before, *after = _TRIGGER_CUE.split(sentence, maxsplit=1)
        described.append(before)
        conditions += after
    return Fields(
        texts={
            "name": "\n".join(names),
            "prefix": name.removesuffix(bare_name(name)),
            "description": _ASKER.sub(",", "\n".join([_TRIGGER_CUE.sub(_keep_subject, summary), *triggers])),
            "taught": "\n".join(examples + taught_words),
            **body,
            "introduction": body["body"][:INTRODUCTION],
            "quoted": "\n".join(_quotations(body["body"])),
            "rest": skill.body[MAIN_BODY:LONGEST_BODY],
        },
        phrases={
            "name": names,
            "taught": [*examples, *taught_words],
            "listed": _quotations(summary) + _quotations(body["usage"]) + triggers,
            "condition": _alternatives(conditions),
            "described": _alternatives(described),
            "section": _alternatives(body["usage"].split("\n")),
        },
    )


def _keep_subject(cue: re.Match[str]) -> str:
    return "," + " ".join(cue[0].split()[1:-1])


def _without_exclusions(text: str) -> list[str]:
    """The sentences that say what a skill is for, less the clauses that say what it is not for."""
    wanted = []
    for sentence in _SENTENCE_END.split(text):
        if exclusion := _EXCLUSION.search(sentence):
            wanted.append(sentence[: exclusion.start()])
        else:
            wanted.append("" if _REFERRAL.search(sentence) else sentence)
    return wanted


def _body_fields(body: str) -> dict[str, str]:
    lines: dict[str, list[str]] = {"headings": [], "usage": [], "body": [], "code": [], "avoided": []}
    section = "body"
    in_code = False
    for line in body.split("\n"):
        if line.lstrip().startswith("```"):
            in_code = not in_code
        elif in_code:
            lines["code"].append(line)
        elif heading := _HEADING.match(line):
            title = heading[1] or heading[2] or ""
            section = _section_under(title)
            lines["headings"].append(title)
        else:
            if section == "usage" and _EXCLUSION.search(line):
                section = "avoided"
            lines[section].append(line)
    return {field: "\n".join(found) for field, found in lines.items()}


def _section_under(title: str) -> str:
    if _AVOID_HEADING.search(title):
        return "avoided"
    return "usage" if _USE_HEADING.search(title) else "body"


def _quotations(text: str) -> list[str]:
    return [double or single for double, single in _QUOTED.findall(text)]


def _alternatives(sentences: list[str]) -> list[str]:
    plain = (_ASKER.sub(",", _QUOTED.sub(",", sentence)) for sentence in sentences)
    return [part for sentence in plain for part in _ALTERNATIVES.split(sentence)]
