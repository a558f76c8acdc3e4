"""Reads a whole transcript with the hook's own readers, as the prompts that the hook was given."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from router.session.claude_transcript import ClaudeTranscript
from router.session.conversation import Conversation
from router.session.other_transcripts import READERS
from router.session.transcript import LONGEST_TOPIC_RECORD, RECENT_TURNS, Record, Transcript, record_of
from router.storage.json_values import text

# A message with a pasted picture takes megabytes.
LONGEST_LINE = 16_000_000
_READERS: dict[str, type[Transcript]] = {"claude": ClaudeTranscript, **READERS}
# Each host stores a hook's note in a record of its own kind, and none says whose note it is.
_NAMED_IN_A_NOTE = re.compile(rb'the skill named \\"([^"]{1,300})\\"')


@dataclass
class Invocation:
    name: str  # As it was given: perhaps an alias, a file, or no skill at all.
    at: str


@dataclass
class Exchange:
    """One prompt, what came before it, and what the model did about it."""

    typed: str
    at: str
    is_attended: bool
    last_reply: str
    earlier_messages: list[str]
    recent_files: list[str]
    touched_files: list[str]
    loaded: list[str]
    invocations: list[Invocation] = field(default_factory=list)
    suggested: list[str] = field(default_factory=list)  # By the router's notes, up to the end of this exchange.
    work_came_first: bool = False


def read_exchanges(path: str, host_name: str) -> list[Exchange]:
    reader = _Reader(path, host_name)
    for line in lines_of(path):
        reader.take(line)
    reader.close_exchange()
    return reader.exchanges


def lines_of(path: str) -> Iterator[bytes]:
    """A line that is too long to be a record comes cut short."""
    with open(path, "rb", buffering=1 << 18) as file:
        while line := file.readline(LONGEST_LINE):
            yield line.removeprefix(codecs.BOM_UTF8)
            while len(line) == LONGEST_LINE and not line.endswith(b"\n"):
                line = file.readline(LONGEST_LINE)


class _Reader:
    def __init__(self, path: str, host_name: str) -> None:
        self.exchanges: list[Exchange] = []
        self._path = path
        self._kind = _READERS[host_name]
        self._conversation = Conversation()
        self._transcript = self._kind(path, self._conversation)
        self._open: Exchange | None = None
        self._messages: list[str] = []
        self._suggested: dict[str, None] = {}
        self._models_last_line = b""

    def take(self, line: bytes) -> None:
        if not line[-20:].rstrip().endswith(b"}"):
            self._take_damage(line)
            return
        progress = self._conversation.progress
        turn = progress.turn
        place = progress.offset, len(line)
        self._transcript.take_line(line)
        if progress.turn > turn:
            record = record_of(line)
            self._start_exchange(record, turn)
            self._messages.append(self._transcript.said(record) if len(line) <= LONGEST_TOPIC_RECORD else "")
        elif self._transcript.is_from_the_model(line):
            self._models_last_line = line
        elif place in self._transcript.invocations and self._transcript.typed(record_of(line)):
            command = self._transcript.invocations.pop(place)
            self._start_exchange(record_of(line), turn)
            self._conversation.notes.loaded.append(command[0])
        for name in _NAMED_IN_A_NOTE.findall(line):
            self._suggested[name.decode(errors="replace")] = None

    def _take_damage(self, line: bytes) -> None:
        """The line may have been a message, so a skill invoked after it may answer that one."""
        if line.strip() and not self._transcript.invocations:
            self._transcript.work_came_first = True

    def _start_exchange(self, record: Record, turns_before: int) -> None:
        self.close_exchange()
        typed = self._transcript.typed(record)
        if not typed:
            return
        progress = self._conversation.progress
        self._open = Exchange(
            typed=typed,
            at=text(record.get("timestamp")),
            is_attended=self._transcript.is_attended(record),
            last_reply=self._transcript.replied(record_of(self._models_last_line)),
            earlier_messages=self._messages[-RECENT_TURNS:],
            recent_files=[path for turn, path in progress.files if turn > turns_before - RECENT_TURNS],
            touched_files=list(progress.touched),
            loaded=list(self._conversation.notes.loaded),
        )

    def close_exchange(self) -> None:
        self._transcript.note_loaded()
        if self._open:
            self._open.invocations = [Invocation(*call) for call in self._transcript.invocations.values()]
            self._open.suggested = list(self._suggested)
            self._open.work_came_first = self._transcript.work_came_first
            self.exchanges.append(self._open)
        self._open = None
        # As in the hook, each message has a reader of its own, and the conversation carries over.
        self._transcript = self._kind(self._path, self._conversation)
