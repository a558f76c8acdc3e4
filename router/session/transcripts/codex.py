"""Codex's rollout file."""

import os

from router.session.transcripts.reader import Place, Record, Transcript
from router.storage.json_values import items, mapping, text

_MARKS = (b'"UserMessage"', b'"CommandExecution"', b'"FileChange"', b'"task_started"', b'"compacted"', b"<skill>")


class Rollout(Transcript):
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
        payload, at = mapping(record.get("payload")), text(record.get("timestamp"))
        item = mapping(payload.get("item"))
        kind = item.get("type") or payload.get("type") or record.get("type")
        if kind == "compacted":
            self.note_compaction()
        elif kind == "task_started":
            self.conversation.is_unattended = mapping(payload.get("turn_attribution")).get("turn_trigger") == "exec"
        elif kind == "UserMessage":
            self.note_message(place, at)
        elif kind == "message" and (sent := _text_of(payload)).startswith("<skill>"):  # The user typed $name.
            self.invocations[place] = sent.partition("<name>")[2].partition("</name>")[0], at
        elif kind == "FileChange":
            self.conversation.used_tools = True
            for path in mapping(item.get("changes")):
                self.note_file(path, is_edit=True)
        elif kind == "CommandExecution":
            self.conversation.used_tools = True
            for command in map(mapping, items(item.get("parsed_cmd")) if item.get("status") != "failed" else []):
                self._take_read(text(command.get("path")) if command.get("type") == "read" else "", at)

    def _take_read(self, path: str, at: str) -> None:
        """Codex has no tool for skills: the model loads one by reading its file."""
        if os.path.basename(path) == "SKILL.md":
            self.invocations[path] = path, at
        elif path:
            self.note_file(path, is_edit=False)


def _text_of(message: Record) -> str:
    return "\n".join(text(mapping(part).get("text")) for part in items(message.get("content"))).strip()
