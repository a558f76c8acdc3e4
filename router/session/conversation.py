"""What is kept between the messages of one conversation. It holds no text of any message."""

import os
import time
from zlib import crc32

from router.home import home, log_failure, private_path, remove
from router.locks import Locked
from router.sealed import seal, unseal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Task = dict[str, Any]  # vars() of a recurrence.Task.

EXPIRY_SECONDS = 14 * 86_400
# A second run for the same prompt comes within this time. A message queued mid-turn has that turn's id too.
REPEAT_SECONDS = 2
LOCK_SECONDS = 2

# A skill's name, score, and points by part.
Standing = tuple[str, float, dict[str, float]]


class Conversation:
    def __init__(self) -> None:
        self.answered = ("", 0, 0.0)  # The prompt's id and checksum, and when.
        self.loaded: list[str] = []  # Skills invoked or announced since the last compaction.
        self.suggested: list[str] = []  # Every skill that the router has named.
        self.awaited: list[str] = []  # The skill last named, until the model invokes it.
        self.counted: list[str] = []  # The invocations that `sm stats` has been told of.
        self.uncovered: list[tuple[Task, list[str]]] = []  # Tasks that no skill covered, with their hashed terms.
        self.asked: list[tuple[Task, set[str]]] = []  # Tasks that got a question, with the rows that fit.
        self.has_offered_new_skill = False
        self.paused = False
        self.is_unattended = False  # Where only the transcript says so.
        self.offset = 0  # How much of the transcript has been read.
        self.messages: list[tuple[int, int]] = []  # Where the latest messages stand in the transcript.
        self.files: list[tuple[int, str]] = []  # The latest files, each with the turn that touched it.
        self.turn = 0
        self.turn_at = ""
        self.listing = ""  # The names that the host lists, each between line breaks; empty if unknown.
        self.listed_at = ""
        self.fileless: dict[str, tuple[str, str, bytes]] = {}  # Listed skills that have no file.
        self.unplaced: dict[str, str] = {}  # Listed names and descriptions not yet compared with the disk.
        self.library_digest = ""
        self.last_reason = ""
        self.correctable: tuple[str, list[str]] = ("", [])  # The last real request's pick and hashed terms.
        self.corrected: list[str] = []  # The skills that `/sm wrong` has counted for that request.
        self.used_tools = False  # Whether the model has set to work on the last request.
        self.pending_terms: list[str] = []  # The hashed request that a skill invoked now would answer.
        self.last_ranking: list[Standing] = []
        self.last_message = 0  # A checksum, to find the message again in the transcript.

    def is_repeat(self, prompt_id: str, message: str) -> bool:
        """Whether another registration of the hook has just answered this very prompt."""
        before, self.answered = self.answered, (prompt_id, checksum(message), time.time())
        return bool(prompt_id) and before[:2] == self.answered[:2] and time.time() - before[2] < REPEAT_SECONDS

    def remember(self, message: str, reason: str, ranking: list[Standing]) -> None:
        self.last_message, self.last_reason, self.last_ranking = checksum(message), reason, ranking
        self.pending_terms, self.used_tools = [], False


def checksum(text: str) -> int:
    return crc32(text.strip().encode(errors="replace"))


class ConversationFile:
    """Gives a conversation for a `with` block, and saves it afterwards.

    It is locked meanwhile, so a hook that is registered twice runs one after the other. Where the file
    cannot be used, the message is routed as a conversation's first.
    """

    def __init__(self, session: str) -> None:
        is_plain = session.isascii() and session.replace("-", "").isalnum() and len(session) < 80
        self._name = session if is_plain else str(checksum(session))
        self._conversation = Conversation()
        self._lock: Locked | None = None

    def __enter__(self) -> Conversation:
        try:
            lock = Locked(private_path("cache", "conversations", self._name), LOCK_SECONDS, os.O_RDWR | os.O_CREAT)
            self._file, self._lock = lock.__enter__(), lock
            vars(self._conversation).update(unseal(os.read(self._file, os.fstat(self._file).st_size)) or {})
        except OSError as error:
            log_failure(error)
        return self._conversation

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._lock:
            try:
                if not failure:
                    os.lseek(self._file, 0, os.SEEK_SET)
                    os.ftruncate(self._file, os.write(self._file, seal(vars(self._conversation))))
            except OSError as error:
                log_failure(error)
            self._lock.__exit__()


def expire_conversations() -> None:
    folder = home("cache", "conversations")
    for file in os.scandir(folder) if os.path.isdir(folder) else ():
        if time.time() - file.stat().st_mtime > EXPIRY_SECONDS:
            remove(file.path)
