"""Finds the hosts' transcripts, and the project that each belongs to."""

import functools
import itertools
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from router.hosts import agent_named
from router.hosts.host import Host
from router.replay.reading import lines_of
from router.session.transcript import Record, record_of
from router.storage.files import read_bounded
from router.storage.json_values import mapping, path_in
from router.system.paths import is_within, realpath

# Below each host's own folder. Subagents' files lie deeper.
PLACES = {
    "claude": "projects/*/*.jsonl",
    "codex": "sessions/**/rollout-*.jsonl",
    "gemini": "tmp/*/chats/*.jsonl",
}
# Bookkeeping may come before the first record that says where the conversation began.
OPENING_LINES = 200
LARGEST_MARKER = 10_000


@dataclass(frozen=True)
class Source:
    path: str
    host: str
    folder: str  # Where the host was launched.
    changed: float


@dataclass
class Found:
    sources: list[Source] = field(default_factory=list)  # Oldest first.
    homeless: int = 0  # Conversations whose folder is gone or unknown.
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Search:
    here: str
    hosts: tuple[str, ...]
    paths: tuple[str, ...] = ()  # Files and folders to take in place of the hosts' own.
    all_projects: bool = False
    since: float = 0.0
    most: int | None = None


@dataclass(frozen=True)
class _Origin:
    host: str
    folder: str
    is_subagent: bool = False


def find_conversations(search: Search) -> Found:
    found = Found()
    files = _named_files(search.paths) if search.paths else _hosts_files(search.hosts)
    for path in files:
        try:
            _consider(path, search, found)
        except OSError as error:
            found.problems.append(f"{path} cannot be read: {error.strerror}")
    found.sources.sort(key=lambda source: (source.changed, source.path))
    if search.most:
        found.sources = found.sources[-search.most :]
    return found


def suggestion(host: Host) -> str:
    """The line for `sm init`, or "" if the host has kept no conversation."""
    if host.name not in PLACES or not any(Path(agent_named(host.name).config).glob(PLACES[host.name])):
        return ""
    return (
        "sm replay --all shows what it would have done in your past conversations, and stores nothing; "
        "add --learn to learn from them."
    )


def _hosts_files(hosts: Iterable[str]) -> list[str]:
    return _regular(file for name in hosts for file in Path(agent_named(name).config).glob(PLACES[name]))


def _named_files(paths: Iterable[str]) -> list[str]:
    files: list[Path] = []
    for path in map(Path, paths):
        if path.is_dir():
            files += path.rglob("*.jsonl")
        else:
            files.append(path)
    return _regular(files)


def _regular(files: Iterable[Path]) -> list[str]:
    """Each once, and no pipe, which would be waited on for ever."""
    return sorted({realpath(str(file)) for file in files if os.path.isfile(file)})


def _consider(path: str, search: Search, found: Found) -> None:
    changed = os.path.getmtime(path)
    if changed < search.since:
        return
    origin = _origin_of(path)
    if not origin and path in map(realpath, search.paths):
        found.problems.append(f"{path} is not a transcript of Claude Code, Codex or Gemini CLI in JSON Lines")
    if not origin or origin.is_subagent or origin.host not in search.hosts:
        return
    folder = _surviving(origin.folder)
    if search.paths:
        found.sources.append(Source(path, origin.host, folder or search.here, changed))
    elif folder and (search.all_projects or _belongs(folder, search.here)):
        found.sources.append(Source(path, origin.host, folder, changed))
    elif search.all_projects:
        found.homeless += 1


def _origin_of(path: str) -> _Origin | None:
    best = None
    for line in itertools.islice(lines_of(path), OPENING_LINES):
        origin = _origin_in(record_of(line), path)
        if origin and (origin.folder or origin.is_subagent):
            return origin
        best = best or origin
    return best


def _origin_in(record: Record, path: str) -> _Origin | None:
    if record.get("type") in ("session_meta", "turn_context"):
        payload = mapping(record.get("payload"))
        return _Origin("codex", path_in(payload.get("cwd")), "subagent" in mapping(payload.get("source")))
    if "projectHash" in record:
        return _Origin("gemini", _gemini_folder(path), record.get("kind") == "subagent")
    if record.get("type") in ("user", "assistant") and "message" in record:
        return _Origin("claude", path_in(record.get("cwd")), bool(record.get("isSidechain")))
    return None


def _gemini_folder(chat: str) -> str:
    """The chat holds only a hash of it. The folder above `chats` has the path."""
    marker = Path(chat).parent.parent / ".project_root"
    try:
        return path_in(os.fsdecode(read_bounded(str(marker), LARGEST_MARKER)).strip())
    except (OSError, ValueError):
        return ""


@functools.cache
def _surviving(folder: str) -> str:
    """The folder, or for one that was deleted the checkout that held it, or ""."""
    if not os.path.isabs(folder):
        return ""
    if os.path.isdir(folder):
        return folder
    host = Host(folder)
    return host.checkout if host.repository else ""


@functools.cache
def _belongs(folder: str, here: str) -> bool:
    """A repository's worktrees and subfolders are one project. A repository inside a folder is another."""
    other = Host(folder)
    root = realpath(Host(here).root)
    if other.repository:
        return realpath(other.root) == root
    return is_within(realpath(folder), root)
