"""Reads what is new in a transcript: listings, invocations, files, and where the user's messages are."""

import os

from jiter import from_json

from router.language.rules import is_host_traffic
from router.session.conversation import Conversation
from router.shapes import items, mapping, text, texts

# After a longer gap only the end is read, and the disk again says which skills exist.
MOST_READ = 2_000_000
LONGEST_TOPIC_RECORD = 100_000
RECENT_TURNS = 3
_FILE_TOOLS = ("Read", "Edit", "Write", "MultiEdit", "NotebookEdit")
Record = dict[str, object]


def catch_up(conversation: Conversation, path: str) -> dict[str, str]:
    """Returns the skills invoked in the new records, each with its time."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return {}
    reader = _Reader(conversation)
    with open(path, "rb", buffering=1 << 16) as file:
        size = os.fstat(file.fileno()).st_size
        if size < conversation.offset:
            conversation.offset, conversation.messages = 0, []
        file.seek(max(conversation.offset, size - MOST_READ))
        if file.tell() > conversation.offset:
            conversation.offset, conversation.listing = file.tell() + len(file.readline()), ""
        for line in file:
            if not line.endswith(b"\n"):
                break  # Still being written.
            if _may_matter(line):
                reader.take(_parsed(line), (conversation.offset, len(line)))
            conversation.offset += len(line)
    uses = dict(reader.invocations.values())
    conversation.loaded = list(dict.fromkeys(conversation.loaded + reader.loaded()))[-500:]
    conversation.messages = conversation.messages[-RECENT_TURNS - 1 :]
    conversation.files = [file for file in conversation.files[-8:] if file[0] > conversation.turn - RECENT_TURNS]
    return uses


def recent_messages(conversation: Conversation, path: str) -> list[str]:
    if not conversation.messages or not os.path.isfile(path):
        return []
    messages = []
    with open(path, "rb", buffering=0) as file:
        for offset, length in conversation.messages:
            file.seek(offset)
            said = _said(_parsed(file.read(length))) if length <= LONGEST_TOPIC_RECORD else ""
            messages.append(_between(said, "command-args") if said.startswith("<command-") else said)
    return messages


def _may_matter(line: bytes) -> bool:
    """Most of a transcript is tool output and bookkeeping, which is quicker to skip than to parse."""
    if b'"tool_result"' in line:
        return b'"is_error"' in line
    marks = (b'"user"', b'"tool_use"', b'"skill_listing"', b'"queued_command"', b'"compact_boundary"')
    return any(mark in line for mark in marks)


def _parsed(line: bytes) -> Record:
    try:
        return mapping(from_json(line))
    except ValueError:
        return {}


def _blocks(record: Record) -> list[Record]:
    return [mapping(block) for block in items(mapping(record.get("message")).get("content"))]


def _said(record: Record) -> str:
    content = mapping(record.get("message")).get("content") or mapping(record.get("attachment")).get("prompt")
    return text(content) or "\n".join(text(mapping(block).get("text")) for block in items(content)).strip()


def _between(said: str, tag: str) -> str:
    return said.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


class _Reader:
    def __init__(self, conversation: Conversation) -> None:
        self.conversation = conversation
        self.invocations: dict[object, tuple[str, str]] = {}  # Name and time, by call.
        self._compacted: set[object] = set()

    def loaded(self) -> list[str]:
        return [name for call, (name, _) in self.invocations.items() if call not in self._compacted]

    def take(self, record: Record, place: tuple[int, int]) -> None:
        attachment = mapping(record.get("attachment"))
        kind, at = attachment.get("type") or record.get("type"), text(record.get("timestamp"))
        if record.get("isSidechain") or record.get("isMeta") or record.get("isCompactSummary"):
            return
        if record.get("subtype") == "compact_boundary":
            self.conversation.loaded, self._compacted = [], set(self.invocations)
        elif kind == "skill_listing":
            self._take_listing(attachment, at)
        elif kind == "assistant":
            for block in _blocks(record):
                self._take_call(block, place, at)
        elif kind in ("user", "queued_command"):
            for block in _blocks(record):
                if block.get("is_error"):
                    self._take_failure(block)
            self._take_message(_said(record), place, at)

    def _take_failure(self, result: Record) -> None:
        name, _ = self.invocations.pop(text(result.get("tool_use_id")), ("", ""))
        # The host had not noticed a new skill yet, so it is worth naming again. One that the user refused is not.
        if name in self.conversation.loaded and "Unknown skill" in str(result.get("content")):
            self.conversation.loaded.remove(name)

    def _take_call(self, block: Record, place: tuple[int, int], at: str) -> None:
        given = mapping(block.get("input"))
        self.conversation.used_tools |= block.get("type") == "tool_use"
        if block.get("name") == "Skill" and (name := text(given.get("skill")).lstrip("/")):
            self.invocations[text(block.get("id")) or place] = name, at
        elif block.get("name") in _FILE_TOOLS and (
            path := text(given.get("file_path") or given.get("notebook_path"))
        ):
            others = [file for file in self.conversation.files[-8:] if file[1] != path]
            self.conversation.files = [*others, (self.conversation.turn, path[-300:])]
            # A skill invoked once the work is done (to commit it, say) does not answer the request.
            if block.get("name") != "Read" and not self.invocations:
                self.conversation.pending_terms = []

    def _take_message(self, said: str, place: tuple[int, int], at: str) -> None:
        if said.startswith("<command-"):
            name = _between(said, "command-name").lstrip("/")
            if name != "sm":
                self.invocations[place] = name, at
                return
        elif not said or is_host_traffic(said) or said.startswith("[Request interrupted"):
            return
        self.conversation.messages.append(place)
        self.conversation.turn += 1
        self.conversation.turn_at = at

    def _take_listing(self, listing: Record, at: str) -> None:
        conversation, names = self.conversation, texts(listing.get("names"))
        if listing.get("isInitial") and names:
            conversation.listing, conversation.listed_at = "\n", at
        if conversation.listing:
            conversation.listing += "".join(f"{name}\n" for name in names)
        conversation.unplaced |= _descriptions(text(listing.get("content")), names)


def _descriptions(content: str, names: list[str]) -> dict[str, str]:
    """Entries read "- name: text" or "- name (alias): text", and may span lines or lack the text."""
    found = dict.fromkeys(names, "")
    current = ""
    for line in content.split("\n"):
        label, _, description = line[2:].partition(": ")
        if line.startswith("- ") and (name := label.partition(" (")[0]) in found:
            current, found[name] = name, description
        elif current:
            found[current] += f" {line}"
    return found
