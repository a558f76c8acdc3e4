"""Reads what is new in a host's transcript of JSON Lines: invocations, files, and where the user's messages are."""

import os

from router.session.conversation import Conversation
from router.storage.json_values import mapping, parse_json

# After a longer gap only the end is read, and the disk again says which skills exist.
MOST_READ = 2_000_000
LONGEST_TOPIC_RECORD = 100_000
RECENT_TURNS = 3
MOST_TOUCHED = 40
# How far from the end the agent's last reply is looked for. A host may write its whole prompt after it.
REPLY_WITHIN = 500_000
Record = dict[str, object]
Place = tuple[int, int]  # A record's offset and length.


class Transcript:
    """A host says which lines matter, what a user's record says, and what each record means."""

    def __init__(self, path: str, conversation: Conversation) -> None:
        self.conversation = conversation
        self.invocations: dict[object, tuple[str, str]] = {}  # Name and time, by call.
        self._path = path
        self._compacted: set[object] = set()

    def may_matter(self, line: bytes) -> bool:
        """Most of a transcript is tool output and bookkeeping, which is quicker to skip than to parse."""
        raise NotImplementedError

    def said(self, record: Record) -> str:
        raise NotImplementedError

    def is_from_the_model(self, line: bytes) -> bool:
        raise NotImplementedError

    def replied(self, record: Record) -> str:
        """The text that one of the model's records shows to the user."""
        raise NotImplementedError

    def take(self, record: Record, place: Place) -> None:
        raise NotImplementedError

    def catch_up(self) -> dict[str, str]:
        """Returns the skills invoked in the new records, each with its time."""
        conversation = self.conversation
        if not self._is_readable():
            return {}
        with open(self._path, "rb", buffering=1 << 16) as file:
            size = os.fstat(file.fileno()).st_size
            if size < conversation.offset:
                conversation.offset, conversation.messages = 0, []
            file.seek(max(conversation.offset, size - MOST_READ))
            if file.tell() > conversation.offset:
                conversation.offset, conversation.listing = file.tell() + len(file.readline()), ""
            for line in file:
                if not line.endswith(b"\n"):
                    break  # Still being written.
                if conversation.awaited and self.is_from_the_model(line):
                    conversation.is_note_answered = True
                if self.may_matter(line):
                    self.take(_parsed(line), (conversation.offset, len(line)))
                conversation.offset += len(line)
        loaded = [name for call, (name, _) in self.invocations.items() if call not in self._compacted]
        conversation.loaded = list(dict.fromkeys(conversation.loaded + loaded))[-500:]
        conversation.messages = conversation.messages[-RECENT_TURNS - 1 :]
        conversation.files = [
            file for file in conversation.files[-8:] if file[0] > conversation.turn - RECENT_TURNS
        ]
        return dict(self.invocations.values())

    def recent_messages(self) -> list[str]:
        if not self.conversation.messages or not os.path.isfile(self._path):
            return []
        messages = []
        with open(self._path, "rb", buffering=0) as file:
            for offset, length in self.conversation.messages:
                file.seek(offset)
                messages.append(self.said(_parsed(file.read(length))) if length <= LONGEST_TOPIC_RECORD else "")
        return messages

    def last_reply(self) -> str:
        if not self._is_readable():
            return ""
        with open(self._path, "rb", buffering=0) as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - REPLY_WITHIN))
            lines = file.read(REPLY_WITHIN).split(b"\n")
        last = next(filter(self.is_from_the_model, reversed(lines)), b"{}")
        return self.replied(_parsed(last))

    def _is_readable(self) -> bool:
        return os.path.isfile(self._path) and os.access(self._path, os.R_OK)

    def note_message(self, place: Place, at: str) -> None:
        self.conversation.messages.append(place)
        self.conversation.turn += 1
        self.conversation.turn_at = at

    def note_file(self, path: str, is_edit: bool) -> None:
        conversation = self.conversation
        others = [file for file in conversation.files[-8:] if file[1] != path]
        conversation.files = [*others, (conversation.turn, path[-300:])]
        if path[-300:] not in conversation.touched:
            conversation.touched = [*conversation.touched[-MOST_TOUCHED:], path[-300:]]
        # A skill invoked once the work is done (to commit it, say) does not answer the request.
        if is_edit and not self.invocations:
            conversation.pending_terms = []

    def note_compaction(self) -> None:
        self.conversation.forget_loaded()
        self._compacted = set(self.invocations)


def _parsed(line: bytes) -> Record:
    try:
        return mapping(parse_json(line))
    except ValueError:
        return {}
