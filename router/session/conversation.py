"""What is kept between the messages of one conversation. It holds no text of any message."""

import os
import time
from zlib import crc32

from router.storage import private_path
from router.storage.cache import expire, is_hash, pack, unpack
from router.storage.log import log_failure
from router.system.locks import Locked
from router.text import timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Task = dict[str, Any]  # vars() of a recurrence.Task.
    Change = tuple[str, dict[str, Any]]  # The kind of a change that can be undone, and vars() of it.

FOLDER = "conversations"
EXPIRY_SECONDS = 14 * 86_400
LOCK_SECONDS = 2
# A second run for the same prompt comes within this time. A message queued mid-turn has that turn's id too.
REPEAT_SECONDS = 2
MOST_CHANGES = 10  # That can be undone.

# A skill's name, score, and points by part.
Standing = tuple[str, float, dict[str, float]]


class Progress:
    """What the transcript has shown so far."""

    def __init__(self) -> None:
        self.offset = 0  # How much of it has been read.
        self.messages: list[tuple[int, int]] = []  # Where the latest messages stand in it.
        self.files: list[tuple[int, str]] = []  # The latest files, each with the turn that touched it.
        self.touched: list[str] = []  # The latest files, however long ago.
        self.turn = 0
        self.turn_at = ""
        self.is_unattended = False

    @property
    def looks_attended(self) -> bool:
        """For a host where only the transcript tells, and only an unattended run can lack one."""
        return self.offset > 0 and not self.is_unattended


class HostListing:
    """The skills that Claude Code says that it has loaded."""

    def __init__(self) -> None:
        # Four bytes of checksum for each, which are quick to store and to search. Empty if unknown.
        self.names = b""
        self.listed_at = ""
        self.lacks_skill_tool = False
        self.fileless: dict[str, tuple[str, str, bytes]] = {}  # Listed skills that have no file.
        self.unplaced: dict[str, str] = {}  # Listed names and descriptions not yet compared with the disk.
        self.library_digest = ""

    def add(self, names: list[str]) -> None:
        self.names += b"".join([checksum(name).to_bytes(4) for name in names])

    def holds(self, name: str) -> bool:
        """Among 10,000 names, one in 100,000 that is absent passes by chance."""
        return checksum(name).to_bytes(4) in self.names


class Notes:
    """What the router has named, and what the model has loaded."""

    def __init__(self) -> None:
        self.loaded: list[str] = []  # Skills invoked since the last compaction.
        self.suggested: list[str] = []  # Every skill that the router has named.
        self.awaited: list[str] = []  # The skills in the last note, until the model has judged it.
        self.awaited_terms: list[str] = []  # The hashed request that the note was for.
        self.awaited_since = 0  # The turn before that request.
        self.awaited_at = ""  # When the note was sent.
        self.is_answered = False
        self.counted: list[str] = []  # The invocations that `sm stats` has been told of.

    def await_verdict(self, names: list[str], terms: list[str], turn: int) -> None:
        self.awaited = names + self.awaited
        self.awaited_terms = terms
        self.awaited_since = turn
        self.awaited_at = timestamp(time.time())
        self.is_answered = False
        self.suggested = list(dict.fromkeys(self.suggested + names))

    def forget_loaded(self, compacted_at: str = "") -> None:
        """After a compaction, the model no longer has what it loaded. The transcript may tell of one late."""
        self.loaded = []
        if not compacted_at or compacted_at >= self.awaited_at:
            self.awaited = []


class LastMessage:
    def __init__(self, message: str = "", reason: object = "") -> None:
        self.checksum = checksum(message)  # To find it again in the transcript.
        self.reason = str(reason)
        self.ranking: list[Standing] = []
        self.jobs: dict[str, float] = {}
        self.pending_terms: list[str] = []  # The hashed request that a skill invoked now would answer.
        self.used_tools = False  # Whether the model has set to work on it.


class Corrections:
    """What `/sm wrong` and `/sm undo` would be about."""

    def __init__(self) -> None:
        self.request: tuple[str, list[str]] = ("", [])  # The last real request's pick and hashed terms.
        self.last_pick: tuple[str, list[str]] = ("", [])  # The same, for the last request that had a pick.
        self.counted: list[str] = []  # The skills that have been counted for that request.
        self.changes: list[Change] = []  # The latest corrections and mutes, oldest first.

    def add_change(self, kind: str, before: "dict[str, Any]") -> None:
        self.changes = [*self.changes, (kind, before)][-MOST_CHANGES:]


class Offers:
    def __init__(self) -> None:
        self.uncovered: list[tuple[Task, list[str]]] = []  # Tasks that no skill covered, with their hashed terms.
        self.asked: list[tuple[Task, set[str]]] = []  # Tasks that got a question, with the rows that fit.
        self.has_offered_new_skill = False


class Status:
    def __init__(self) -> None:
        self.answered = ("", 0, 0.0)  # The last prompt's id and checksum, and when.
        self.is_paused = False
        self.is_trusted = False  # Once the project is known to be, the host's large record is not read again.
        self.trust_basis: tuple[object, ...] = ()

    def doubt_trust_unless(self, *basis: object) -> None:
        """Forgets that the project is trusted once what that rested on has changed, as by `sm trust --revoke`."""
        if basis != self.trust_basis:
            self.is_trusted = False
            self.trust_basis = basis


class Conversation:
    def __init__(self) -> None:
        self.status = Status()
        self.progress = Progress()
        self.listing = HostListing()
        self.notes = Notes()
        self.last = LastMessage()
        self.corrections = Corrections()
        self.offers = Offers()

    def is_repeat(self, prompt_id: str, message: str) -> bool:
        """Whether another registration of the hook has just answered this very prompt."""
        last_id, last_checksum, last_at = self.status.answered
        own_checksum = checksum(message)
        now = time.time()
        self.status.answered = prompt_id, own_checksum, now
        is_same = prompt_id == last_id and own_checksum == last_checksum
        return bool(prompt_id) and is_same and now - last_at < REPEAT_SECONDS


def checksum(text: str) -> int:
    return crc32(text.strip().encode(errors="replace"))


class ConversationFile:
    """For a `with` block, after which the conversation is saved if it was read.

    The lock makes a hook that is registered twice run one after the other. Where the file cannot be used, the
    conversation starts afresh.
    """

    def __init__(self, session: str) -> None:
        self._name = session if is_hash(session) and len(session) < 80 else f"{checksum(session):08x}"
        self._conversation = Conversation()
        self._lock: Locked | None = None
        self._size = 0

    def __enter__(self) -> "ConversationFile":
        return self

    def read(self) -> Conversation:
        try:
            lock = Locked(private_path("cache", FOLDER, self._name), LOCK_SECONDS, os.O_RDWR | os.O_CREAT)
            self._file = lock.__enter__()
            self._lock = lock
            self._size = os.fstat(self._file).st_size
            stored = unpack(os.read(self._file, self._size)) or {}
            for name, part in vars(self._conversation).items():
                vars(part).update(stored.get(name, {}))
        except OSError as error:
            log_failure(error)
        return self._conversation

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if not self._lock:
            return
        try:
            if not failure:
                self.save()
        finally:
            self._lock.__exit__()

    def save(self) -> bool:
        """Returns whether it could."""
        if not self._lock:
            return False
        content = pack({name: vars(part) for name, part in vars(self._conversation).items()})
        try:
            os.lseek(self._file, 0, os.SEEK_SET)
            written = os.write(self._file, content)
            if written < self._size:
                os.ftruncate(self._file, written)
        except OSError as error:
            log_failure(error)
            return False
        self._size = written
        return written == len(content)


def expire_conversations() -> None:
    expire(FOLDER, EXPIRY_SECONDS)
