"""What is kept between the messages of one conversation. It holds no text of any message."""

import time
from zlib import crc32

from router.storage.kept import Kept, expire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Task = dict[str, Any]  # vars() of a recurrence.Task.

FOLDER = "conversations"
EXPIRY_SECONDS = 14 * 86_400
# A second run for the same prompt comes within this time. A message queued mid-turn has that turn's id too.
REPEAT_SECONDS = 2

# A skill's name, score, and points by part.
Standing = tuple[str, float, dict[str, float]]


class Conversation:
    def __init__(self) -> None:
        self.answered = ("", 0, 0.0)  # The prompt's id and checksum, and when.
        self.loaded: list[str] = []  # Skills invoked since the last compaction.
        self.suggested: list[str] = []  # Every skill that the router has named.
        self.awaited: list[str] = []  # The skills in the last note, until the model has judged it.
        self.awaited_terms: list[str] = []  # The hashed request that the note was for.
        self.awaited_since = 0  # The turn before that request.
        self.is_note_answered = False
        self.counted: list[str] = []  # The invocations that `sm stats` has been told of.
        self.uncovered: list[tuple[Task, list[str]]] = []  # Tasks that no skill covered, with their hashed terms.
        self.asked: list[tuple[Task, set[str]]] = []  # Tasks that got a question, with the rows that fit.
        self.has_offered_new_skill = False
        self.paused = False
        self.is_unattended = False  # Where only the transcript says so.
        self.offset = 0  # How much of the transcript has been read.
        self.messages: list[tuple[int, int]] = []  # Where the latest messages stand in the transcript.
        self.files: list[tuple[int, str]] = []  # The latest files, each with the turn that touched it.
        self.touched: list[str] = []  # The latest files, however long ago.
        self.turn = 0
        self.turn_at = ""
        self.listing = ""  # The names that the host lists, each between line breaks; empty if unknown.
        self.listed_at = ""
        self.fileless: dict[str, tuple[str, str, bytes]] = {}  # Listed skills that have no file.
        self.unplaced: dict[str, str] = {}  # Listed names and descriptions not yet compared with the disk.
        self.library_digest = ""
        self.last_reason = ""
        self.correctable: tuple[str, list[str]] = ("", [])  # The last real request's pick and hashed terms.
        self.last_pick: tuple[str, list[str]] = ("", [])  # The same, for the last request that had a pick.
        self.corrected: list[str] = []  # The skills that `/sm wrong` has counted for that request.
        self.used_tools = False  # Whether the model has set to work on the last request.
        self.pending_terms: list[str] = []  # The hashed request that a skill invoked now would answer.
        self.last_ranking: list[Standing] = []
        self.last_jobs: dict[str, float] = {}
        self.last_message = 0  # A checksum, to find the message again in the transcript.

    @property
    def looks_attended(self) -> bool:
        """For a host where only the transcript tells, and only an unattended run can lack one."""
        return self.offset > 0 and not self.is_unattended

    def is_repeat(self, prompt_id: str, message: str) -> bool:
        """Whether another registration of the hook has just answered this very prompt."""
        before, self.answered = self.answered, (prompt_id, checksum(message), time.time())
        return bool(prompt_id) and before[:2] == self.answered[:2] and time.time() - before[2] < REPEAT_SECONDS

    def forget_loaded(self) -> None:
        """After a compaction, the model no longer has what it loaded."""
        self.loaded, self.awaited = [], []

    def remember(self, message: str, reason: str, ranking: list[Standing]) -> None:
        self.last_message, self.last_reason, self.last_ranking = checksum(message), reason, ranking
        self.pending_terms, self.used_tools = [], False


def checksum(text: str) -> int:
    return crc32(text.strip().encode(errors="replace"))


class ConversationFile(Kept):
    """The lock makes a hook that is registered twice run one after the other."""

    def __init__(self, session: str) -> None:
        is_plain = session.isascii() and session.replace("-", "").isalnum() and len(session) < 80
        self._conversation = Conversation()
        super().__init__(self._conversation, FOLDER, session if is_plain else str(checksum(session)))

    def __enter__(self) -> Conversation:
        super().__enter__()
        return self._conversation


def expire_conversations() -> None:
    expire(FOLDER, EXPIRY_SECONDS)
