"""Reads what is new in a host's transcript of JSON Lines: invocations, files, and where the user's messages are."""

import os

from router.session.conversation import Conversation
from router.storage.json_values import mapping, parse_json

# After a longer gap only the end is read, and the disk again says which skills exist.
MOST_READ = 2_000_000
LONGEST_TOPIC_RECORD = 100_000
RECENT_TURNS = 3
MOST_TOUCHED = 40
LONGEST_PATH = 300
# How far from the end the agent's last reply is looked for. A host may write its whole prompt after it.
REPLY_WITHIN = (20_000, 500_000)
Record = dict[str, object]
Place = tuple[int, int]  # A record's offset and length.


class Transcript:
    """A host says which lines matter, what a user's record says, and what each record means."""

    def __init__(self, path: str, conversation: Conversation) -> None:
        self.conversation = conversation
        self.invocations: dict[object, tuple[str, str]] = {}  # Name and time, by call.
        self.work_came_first = False  # Whether a file was edited before any of them.
        self._path = path
        self._compacted: set[object] = set()

    def may_matter(self, line: bytes) -> bool:
        """Most of a transcript is tool output and bookkeeping, which is quicker to skip than to parse."""
        raise NotImplementedError

    def said(self, record: Record) -> str:
        raise NotImplementedError

    def typed(self, record: Record) -> str:
        """What the prompt hook was given for this record, or "" if it is not the user's."""
        return self.said(record)

    def is_attended(self, record: Record) -> bool:
        """Whether somebody was there when this message was sent, as far as the transcript tells."""
        return not self.conversation.progress.is_unattended

    def is_from_the_model(self, line: bytes) -> bool:
        raise NotImplementedError

    def replied(self, record: Record) -> str:
        """The text that one of the model's records shows to the user."""
        raise NotImplementedError

    def take(self, record: Record, place: Place) -> None:
        raise NotImplementedError

    def catch_up(self) -> dict[str, str]:
        """Returns the skills invoked in the new records, each with its time."""
        if not self._is_readable():
            return {}
        progress = self.conversation.progress
        with open(self._path, "rb", buffering=1 << 16) as file:
            size = os.fstat(file.fileno()).st_size
            if size < progress.offset:
                progress.offset = 0
                progress.messages = []
            file.seek(max(progress.offset, size - MOST_READ))
            if file.tell() > progress.offset:
                progress.offset = file.tell() + len(file.readline())
                self.conversation.listing.names = b""
            for line in file:
                if not line.endswith(b"\n"):
                    break  # Still being written.
                self.take_line(line)
        self.note_loaded()
        progress.messages = progress.messages[-RECENT_TURNS - 1 :]
        progress.files = [(turn, path) for turn, path in progress.files[-8:] if turn > progress.turn - RECENT_TURNS]
        return dict(self.invocations.values())

    def take_line(self, line: bytes) -> None:
        progress = self.conversation.progress
        notes = self.conversation.notes
        if notes.awaited and self.is_from_the_model(line):
            notes.is_answered = True
        if self.may_matter(line):
            self.take(record_of(line), (progress.offset, len(line)))
        progress.offset += len(line)

    def recent_messages(self) -> list[str]:
        if not self.conversation.progress.messages or not os.path.isfile(self._path):
            return []
        messages = []
        with open(self._path, "rb", buffering=0) as file:
            for offset, length in self.conversation.progress.messages:
                file.seek(offset)
                messages.append(self.said(record_of(file.read(length))) if length <= LONGEST_TOPIC_RECORD else "")
        return messages

    def last_reply(self) -> str:
        if not self._is_readable():
            return ""
        with open(self._path, "rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size
            for distance in REPLY_WITHIN:
                file.seek(max(0, size - distance))
                lines = file.read(distance).split(b"\n")
                whole_lines = lines[1:] if distance < size else lines
                if last := next(filter(self.is_from_the_model, reversed(whole_lines)), None):
                    return self.replied(record_of(last))
        return ""

    def _is_readable(self) -> bool:
        return os.path.isfile(self._path) and os.access(self._path, os.R_OK)

    def note_message(self, place: Place, at: str) -> None:
        self.conversation.progress.messages.append(place)
        self.conversation.progress.turn += 1
        self.conversation.progress.turn_at = at

    def note_file(self, path: str, is_edit: bool) -> None:
        progress = self.conversation.progress
        path = path[-LONGEST_PATH:]
        others = [file for file in progress.files[-8:] if file[1] != path]
        progress.files = [*others, (progress.turn, path)]
        if path not in progress.touched:
            progress.touched = [*progress.touched[-MOST_TOUCHED:], path]
        # A skill invoked once the work is done (to commit it, say) does not answer the request.
        if is_edit and not self.invocations:
            self.work_came_first = True
            self.conversation.last.pending_terms = []

    def note_loaded(self) -> None:
        notes = self.conversation.notes
        loaded = [name for call, (name, _) in self.invocations.items() if call not in self._compacted]
        notes.loaded = list(dict.fromkeys(notes.loaded + loaded))[-500:]

    def note_compaction(self, at: str = "") -> None:
        self.conversation.notes.forget_loaded(at)
        self._compacted = set(self.invocations)


def record_of(line: bytes) -> Record:
    """Empty if the line is damaged."""
    try:
        return mapping(parse_json(line))
    except ValueError:
        return {}
