"""A skill as read from its file."""

import io
import os
import re
from dataclasses import dataclass, field

from router.catalog import frontmatter
from router.catalog.problems import NO_PROBLEM, Problem, problem
from router.storage.files import read_bounded
from router.storage.json_values import mapping
from router.system.paths import realpath
from router.text import truth_of

# The largest of 4,000 public skills is under 300 kB.
LARGEST_FILE = 2_000_000
MOST_ITEMS = 200
LONGEST_ITEM = 200
NOT_UTF8 = problem("not-utf8")
_UNDECODED = re.compile("[\udc80-\udcff]")
_BLANK_LINES = re.compile(r"(?:[ \t]*\n)*")
_BLOCK_DESCRIPTION = re.compile(r"^description:[ \t]*[>|]", re.MULTILINE)
_TRIGGER_KEYS = ("triggers", "trigger", "trigger_phrases", "keywords", "tags")


@dataclass
class Skill:
    description: str
    body: str = ""
    # How the frontmatter was typed makes no other skill.
    head: str = field(default="", compare=False)  # All that stands before the body.
    keys: dict[str, object] = field(default_factory=dict, compare=False)
    alias: str = ""
    when_to_use: str = ""
    triggers: list[str] = field(default_factory=list)
    described: bool = True  # False where the first line of the body stands in for a description.
    manual_only: bool = False
    user_invocable: bool = True
    paths: list[str] = field(default_factory=list)  # The host loads it only after a file that matches one is read.
    forks: bool = False  # It runs in a subagent, so its body never enters the conversation.
    readable: bool = True
    is_garbled: bool = False  # Some bytes were not UTF-8. The host loads such a file with those characters lost.
    fault: Problem = NO_PROBLEM

    @property
    def problem(self) -> str:
        """The fault's sentence as a plain string, which an index can store."""
        return str(self.fault)

    @property
    def loads(self) -> bool:
        return self.readable and self.fault.code != "empty-block"

    def is_broken(self, is_command: bool) -> bool:
        """Whether it fails to load as it was written. A command file needs no description."""
        return not self.loads or self.is_garbled or not (self.described or is_command)

    @property
    def instructions(self) -> str:
        """The body without the blank lines around it. The first line keeps its indent."""
        return _BLANK_LINES.sub("", self.body, count=1).rstrip()


def read_skill(path: str) -> Skill:
    """Never raises: a file that cannot be used comes back marked, so that it affects no other."""
    try:
        content = read_bounded(path, LARGEST_FILE)
    except OSError as error:
        return _unreadable(problem("unreadable", cause=error.strerror))
    except ValueError as error:
        return _unreadable(problem("unreadable", cause=error))
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="surrogateescape").read()
    if not text.strip():
        return _unreadable(problem("empty"))
    if "\0" in text[:200]:
        return _unreadable(NOT_UTF8)
    skill = _parse_decoded(text)
    # Its first line would stand in for a description, and may be a password.
    if not skill.described and os.path.islink(path) and not realpath(path).endswith(".md"):
        return _unreadable(problem("link-to-no-skill"))
    return skill


def _parse_decoded(text: str) -> Skill:
    # A file may hold the replacement character on purpose, so its presence says nothing.
    if text.isascii() or not _UNDECODED.search(text):
        return parse_skill(text)
    skill = parse_skill(_UNDECODED.sub("\ufffd", text))
    skill.is_garbled = True
    if skill.described:
        skill.fault = NOT_UTF8
    return skill


def _unreadable(fault: Problem) -> Skill:
    return Skill("", fault=fault, readable=False)


def parse_skill(text: str) -> Skill:
    keys, body, fault = frontmatter.split(text)
    description = _text(keys.get("description"))
    head = text[: len(text) - len(body)]
    if not description and (keys or not fault):
        fault = _why_undescribed(keys.get("description"), head)
    return Skill(
        description=description or _text(body.lstrip().partition("\n")[0].lstrip("#")),
        body=body,
        head=head,
        keys=keys,
        alias=_text(keys.get("name")),
        when_to_use=_text(keys.get("when_to_use")),
        triggers=_triggers(keys) + _triggers(mapping(keys.get("metadata"))),
        described=bool(description),
        manual_only=truth_of(_text(keys.get("disable-model-invocation"))) is True,
        user_invocable=truth_of(_text(keys.get("user-invocable", "true"))) is True,
        paths=[pattern for pattern in _items(keys.get("paths")) if pattern.removesuffix("/**") not in ("", "**")],
        forks=_text(keys.get("context")) == "fork",
        fault=fault,
    )


def _triggers(keys: dict[str, object]) -> list[str]:
    return [item for key in _TRIGGER_KEYS if key in keys for item in _items(keys[key])]


def _why_undescribed(value: object, head: str) -> Problem:
    if isinstance(value, list | dict):
        return problem("description-not-text")
    return problem("empty-block" if _BLOCK_DESCRIPTION.search(head) else "no-description")


def _text(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""


def _items(value: object) -> list[str]:
    items = value if isinstance(value, list) else _text(value).split(",")
    return [text for item in items[:MOST_ITEMS] if (text := _text(item)[:LONGEST_ITEM])]
