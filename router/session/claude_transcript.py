"""Claude Code's transcript, which also lists the skills that it has loaded."""

from router.language.never_activate import is_host_traffic
from router.session.transcript import Place, Record, Transcript
from router.storage.json_values import items, mapping, text, texts

_FILE_TOOLS = ("Read", "Edit", "Write", "MultiEdit", "NotebookEdit")
_HOSTS_OWN_TURNS = ("scheduled", "task_notification")
_MARKS = (b'"user"', b'"tool_use"', b'"skill_listing"', b'"queued_command"', b'"compact_boundary"')


def _blocks(record: Record) -> list[Record]:
    return [mapping(block) for block in items(mapping(record.get("message")).get("content"))]


def _said(record: Record) -> str:
    content = mapping(record.get("message")).get("content") or mapping(record.get("attachment")).get("prompt")
    return text(content) or "\n".join(text(mapping(block).get("text")) for block in items(content)).strip()


def _between(said: str, tag: str) -> str:
    return said.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


class ClaudeTranscript(Transcript):
    def take_line(self, line: bytes) -> None:
        # The record of the tools that the model was given is too large to parse.
        if b'"type":"prompt_snapshot"' in line[:300] and b'"tools":[' in line:
            listing = self.conversation.listing
            listing.lacks_skill_tool = b'"name":"Skill"' not in line and not listing.names
        super().take_line(line)

    def may_matter(self, line: bytes) -> bool:
        return b'"is_error"' in line if b'"tool_result"' in line else any(mark in line for mark in _MARKS)

    def said(self, record: Record) -> str:
        return _between(said, "command-args") if (said := _said(record)).startswith("<command-") else said

    def typed(self, record: Record) -> str:
        if record.get("type") == "assistant" or record.get("turnOrigin") in _HOSTS_OWN_TURNS:
            return ""
        said = _said(record)
        if said.startswith("<command-"):
            return f"/{_between(said, 'command-name').lstrip('/')} {_between(said, 'command-args')}"
        return said

    def is_attended(self, record: Record) -> bool:
        return record.get("turnOrigin") != "sdk"

    def is_from_the_model(self, line: bytes) -> bool:
        return b'"type":"assistant"' in line or b'"type": "assistant"' in line

    def replied(self, record: Record) -> str:
        return _said(record) if record.get("type") == "assistant" else ""

    def take(self, record: Record, place: Place) -> None:
        attachment = mapping(record.get("attachment"))
        kind = attachment.get("type") or record.get("type")
        at = text(record.get("timestamp"))
        if record.get("isSidechain") or record.get("isMeta") or record.get("isCompactSummary"):
            return
        if record.get("subtype") == "compact_boundary":
            self.note_compaction(at)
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
        notes = self.conversation.notes
        error = str(result.get("content"))
        if "No such tool available: Skill" in error:
            self.conversation.listing.lacks_skill_tool = True
        if name in notes.awaited:
            notes.awaited = []  # The model did not decline it.
            # One that the host had not noticed yet is worth naming again. One that the user refused is not.
            if "Unknown skill" not in error:
                notes.loaded.append(name)

    def _take_call(self, block: Record, place: Place, at: str) -> None:
        given = mapping(block.get("input"))
        self.conversation.last.used_tools |= block.get("type") == "tool_use"
        if block.get("name") == "Skill" and (name := text(given.get("skill")).lstrip("/")):
            self.invocations[text(block.get("id")) or place] = name, at
        elif block.get("name") in _FILE_TOOLS and (
            path := text(given.get("file_path") or given.get("notebook_path"))
        ):
            self.note_file(path, is_edit=block["name"] != "Read")

    def _take_message(self, said: str, place: Place, at: str) -> None:
        if said.startswith("<command-"):
            name = _between(said, "command-name").lstrip("/")
            if name != "sm":
                self.invocations[place] = name, at
                return
        elif not said or is_host_traffic(said) or said.startswith("[Request interrupted"):
            return
        self.note_message(place, at)

    def _take_listing(self, record: Record, at: str) -> None:
        listing = self.conversation.listing
        names = texts(record.get("names"))
        listing.lacks_skill_tool = False
        if record.get("isInitial") and names:
            listing.names = b""
            listing.listed_at = at
        if listing.names or record.get("isInitial"):
            listing.add(names)
        listing.unplaced |= _descriptions(text(record.get("content")), names)


def _descriptions(content: str, names: list[str]) -> dict[str, str]:
    """Entries read "- name: text" or "- name (alias): text", and may span lines or lack the text."""
    found = dict.fromkeys(names, "")
    current = ""
    for line in content.split("\n"):
        label, _, description = line[2:].partition(": ")
        if line.startswith("- ") and (name := label.partition(" (")[0]) in found:
            current = name
            found[name] = description
        elif current:
            found[current] += f" {line}"
    return found
