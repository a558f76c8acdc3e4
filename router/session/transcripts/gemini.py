"""Gemini CLI's chat file, in which a record is written again each time that it changes."""

from router.session.transcripts.reader import Place, Record, Transcript
from router.storage.json_values import items, mapping, text

_FILE_TOOLS = ("read_file", "replace", "write_file")


class Chat(Transcript):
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
            self.conversation.used_tools = True
            given = mapping(call.get("args")) if call.get("status") == "success" else {}
            if call.get("name") == "activate_skill" and (name := text(given.get("name"))):
                self.invocations[text(call.get("id")) or place] = name, at
            elif call.get("name") in _FILE_TOOLS and (path := text(given.get("file_path"))):
                self.note_file(path, is_edit=call["name"] != "read_file")
