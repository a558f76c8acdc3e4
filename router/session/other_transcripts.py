"""The transcripts of Codex and Gemini CLI."""

import os

from router.session.transcript import Place, Record, Transcript
from router.storage.json_values import items, mapping, text

_MARKS = (b'"UserMessage"', b'"CommandExecution"', b'"FileChange"', b'"task_started"', b'"compacted"', b"<skill>")


class CodexTranscript(Transcript):
    """Its rollout file."""

    def may_matter(self, line: bytes) -> bool:
        opening = line[:600]
        return any(mark in opening for mark in _MARKS)

    def said(self, record: Record) -> str:
        return _text_of(mapping(mapping(record.get("payload")).get("item")))

    def is_from_the_model(self, line: bytes) -> bool:
        return b'"AgentMessage"' in line[:600]

    def replied(self, record: Record) -> str:
        return self.said(record)

    def take(self, record: Record, place: Place) -> None:
        payload = mapping(record.get("payload"))
        at = text(record.get("timestamp"))
        item = mapping(payload.get("item"))
        kind = item.get("type") or payload.get("type") or record.get("type")
        if kind == "compacted":
            self.note_compaction()
        elif kind == "task_started":
            self.conversation.progress.is_unattended = (
                mapping(payload.get("turn_attribution")).get("turn_trigger") == "exec"
            )
        elif kind == "UserMessage":
            self.note_message(place, at)
        elif kind == "message" and (sent := _text_of(payload)).startswith("<skill>"):  # The user typed $name.
            self.invocations[place] = sent.partition("<name>")[2].partition("</name>")[0], at
        elif kind == "FileChange":
            self.conversation.last.used_tools = True
            for path in mapping(item.get("changes")):
                self.note_file(path, is_edit=True)
        elif kind == "CommandExecution":
            self.conversation.last.used_tools = True
            if item.get("status") != "failed":
                for command in map(mapping, items(item.get("parsed_cmd"))):
                    if command.get("type") == "read":
                        self._take_read(text(command.get("path")), at)

    def _take_read(self, path: str, at: str) -> None:
        """Codex has no tool for skills: the model loads one by reading its file."""
        if os.path.basename(path) == "SKILL.md":
            self.invocations[path] = path, at
        elif path:
            self.note_file(path, is_edit=False)


def _text_of(message: Record) -> str:
    return "\n".join(text(mapping(part).get("text")) for part in items(message.get("content"))).strip()


_FILE_TOOLS = ("read_file", "replace", "write_file")


class GeminiTranscript(Transcript):
    """Its chat file, in which a record is written again each time that it changes."""

    def may_matter(self, line: bytes) -> bool:
        return (
            b'"toolCalls"' in line
            or b'"removeIds"' in line
            or (b'"user"' in line and b'"functionResponse"' not in line)
        )

    def said(self, record: Record) -> str:
        content = record.get("displayContent") or record.get("content")
        return text(content) or text(mapping(next(iter(items(content)), None)).get("text"))

    def is_from_the_model(self, line: bytes) -> bool:
        return b'"gemini"' in line[:200]

    def replied(self, record: Record) -> str:
        return self.said(record)

    def take(self, record: Record, place: Place) -> None:
        at = text(record.get("timestamp"))
        if mapping(record.get("$patch")).get("removeIds"):
            self.note_compaction()
        elif record.get("type") == "user" and not self.said(record).startswith(
            ("<session_context", "<state_snapshot")
        ):
            self.note_message(place, at)
        for call in map(mapping, items(record.get("toolCalls"))):
            self.conversation.last.used_tools = True
            given = mapping(call.get("args")) if call.get("status") == "success" else {}
            if call.get("name") == "activate_skill" and (name := text(given.get("name"))):
                self.invocations[text(call.get("id")) or place] = name, at
            elif call.get("name") in _FILE_TOOLS and (path := text(given.get("file_path"))):
                self.note_file(path, is_edit=call["name"] != "read_file")


READERS: dict[str, type[Transcript]] = {"codex": CodexTranscript, "gemini": GeminiTranscript}
