"""Reads the marked block with the on/off flag, as the hook does for every message. block_edits.py writes it."""

import os

from router.hosts.host import Agent
from router.storage.files import read_bounded
from router.system.paths import joinpath, realpath

START, END = b"<!-- skill-matcher:start -->", b"<!-- skill-matcher:end -->"
KEY = b"skill-matcher routing"
BOM = b"\xef\xbb\xbf"
LARGEST_FILE = 4_000_000
# Blocks in users' files hold this until they are next written. It overrules the note's way out.
OUTDATED_ADVICE = (
    b"When a `[skill-matcher]` note names a skill, invoke that skill. Otherwise work as usual:",
    b"silence from the router never forbids a skill.",
)
_OFF = (b"off", b"false", b"no", b"disabled", b"0")
_FENCES = (b"```", b"~~~")


def user_file(host: Agent) -> str:
    return f"{host.config}/{host.memory_file}"


def own_file(host: Agent, folder: str) -> str:
    """Where a project's block goes.

    The project's memory file is the team's, and making one would hide AGENTS.md or its like from the host.
    Only Claude Code has a place for added instructions; in the other hosts the file is just the flag.
    """
    if host.name == "claude":
        return f"{folder}/.claude/rules/skill-matcher.md"
    return f"{folder}/.{host.name}/skill-matcher.md"


def top_of(host: Agent, folder: str) -> str:
    """How far the links in a project folder may lead: anywhere in its checkout."""
    return host.project_folders[-1] if host.repository and folder in host.project_folders else folder


def stays_in_project(host: Agent, folder: str, path: str) -> bool:
    """Whether a path under this folder leads to one of the project's files. Git's own are none of them."""
    inside = joinpath(realpath(top_of(host, folder)), "")
    target = realpath(path)
    return target.startswith(inside) and ".git" not in target.removeprefix(inside).lower().split("/")


def blocks(host: Agent) -> list[str]:
    """The files that have the block: the nearest first, and the user's last."""
    return list(filter(has_block, _memory_files(host)))


def has_block(path: str) -> bool:
    return bool(marks(_read(path), START))


def is_outdated(path: str) -> bool:
    return OUTDATED_ADVICE[0] in _inside(_read(path)).splitlines()


def file_in_force(host: Agent) -> str:
    """The file whose block says off, else the outermost with a block, else the user's."""
    return min(reversed(blocks(host)), key=is_on_in, default=user_file(host))


def is_on(host: Agent) -> bool:
    """Off in any block wins, so that `sm off` also holds in a project that has its own."""
    return all(map(is_on_in, _memory_files(host)))


def is_on_in(path: str) -> bool:
    value = _inside(_read(path)).lower().partition(KEY)[2].partition(b"\n")[0]
    words = bytes(code if bytes([code]).isalnum() else ord(" ") for code in value).split()
    return not words or words[0] not in _OFF


def marks(content: bytes, mark: bytes) -> list[int]:
    """Where a mark stands as a line of its own. Prose that mentions it, or an example of it, is no block."""
    if mark not in content:
        return []
    found: list[int] = []
    fenced: list[int] = []
    fence = b""
    has_fences = any(opening in content for opening in _FENCES)  # Most files have none, and the hook is in a hurry.
    offset = len(BOM) if content.startswith(BOM) else 0
    for line in content[offset:].splitlines(keepends=True):
        text = line.strip()
        if text == mark and not line.startswith((b"    ", b"\t")):
            (fenced if fence else found).append(offset + line.index(mark))
        elif has_fences and not fence:
            fence = _fence_opened_by(text)
        elif fence and text.startswith(fence) and not text.strip(fence[:1]):
            fence = b""
            fenced.clear()
        offset += len(line)
    # A fence that was never closed must not swallow the block that was appended after it.
    return found + fenced


def _fence_opened_by(line: bytes) -> bytes:
    line = line.lstrip(b"-*+.0123456789 ")  # A list item may open with one.
    if not line.startswith(_FENCES):
        return b""
    label = line.lstrip(line[:1])
    if line.startswith(b"`") and b"`" in label:  # Code within a line.
        return b""
    return line.removesuffix(label)


def _inside(content: bytes) -> bytes:
    starts = marks(content, START)
    return content[starts[0] :].partition(END)[0] if starts else b""


def _memory_files(host: Agent) -> list[str]:
    """A project's memory file counts too: an earlier release put the block there, and it may be committed."""
    paths = []
    for folder in host.project_folders:
        for path in (own_file(host, folder), f"{folder}/{host.memory_file}"):
            if os.access(path, os.R_OK) and stays_in_project(host, folder, path):
                paths.append(path)
    return [*paths, user_file(host)]


def _read(path: str) -> bytes:
    try:
        return read_bounded(path, LARGEST_FILE)
    except (OSError, ValueError):
        return b""
