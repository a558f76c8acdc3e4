"""A skill as read from its file."""

import os
import re
import stat
from dataclasses import dataclass, field

from router.catalog import frontmatter

# The largest of 4,000 public skills is under 300 kB.
LARGEST_FILE = 2_000_000
EMPTY_BLOCK = "no description: its > or | block scalar is empty"
NOT_UTF8 = "not UTF-8 text: save it as UTF-8"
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
    problem: str = ""

    @property
    def loads(self) -> bool:
        return self.readable and self.problem != EMPTY_BLOCK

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
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return _unreadable("not a regular file")
        if status.st_size > LARGEST_FILE:
            return _unreadable(f"larger than {LARGEST_FILE // 1_000_000} MB")
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            text = file.read()
    except OSError as error:
        return _unreadable(str(error.strerror))
    if not text.strip():
        return _unreadable("the file is empty")
    if "\0" in text[:200]:
        return _unreadable(NOT_UTF8)
    # A file may hold the replacement character on purpose, so its presence says nothing.
    text, lost = (text, 0) if text.isascii() else _UNDECODED.subn("\ufffd", text)
    skill = parse_skill(text)
    if lost:
        skill.is_garbled = True
        skill.problem = NOT_UTF8 if skill.described else skill.problem
    return skill


def _unreadable(reason: str) -> Skill:
    return Skill("", problem=reason, readable=False)


def parse_skill(text: str) -> Skill:
    keys, body, problem = frontmatter.split(text)
    description = _text(keys.get("description"))
    head = text[: len(text) - len(body)]
    if keys and not description:
        problem = _why_undescribed(keys.get("description"), head)
    metadata = keys.get("metadata")
    holders = (keys, metadata) if isinstance(metadata, dict) else (keys,)
    return Skill(
        description=description or _text(body.lstrip().partition("\n")[0].lstrip("#")),
        body=body,
        head=head,
        keys=keys,
        alias=_text(keys.get("name")),
        when_to_use=_text(keys.get("when_to_use")),
        triggers=[item for holder in holders for key in _TRIGGER_KEYS for item in _items(holder.get(key))],
        described=bool(description),
        manual_only=_text(keys.get("disable-model-invocation")).lower() in ("true", "yes", "on", "1"),
        user_invocable=_text(keys.get("user-invocable")) != "false",
        paths=[pattern for pattern in _items(keys.get("paths")) if pattern.removesuffix("/**") not in ("", "**")],
        forks=_text(keys.get("context")) == "fork",
        problem=problem or ("" if description else "no description"),
    )


def _why_undescribed(value: object, head: str) -> str:
    if isinstance(value, list | dict):
        return "no description: it is a list or a mapping, and must be text"
    return EMPTY_BLOCK if _BLOCK_DESCRIPTION.search(head) else "no description"


def _text(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""


def _items(value: object) -> list[str]:
    items = value if isinstance(value, list) else _text(value).split(",")
    return [text for item in items[:200] if (text := _text(item)[:200])]
