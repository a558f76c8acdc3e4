"""What is kept between the messages of one conversation. It holds no text of any message."""

import os
import time
from _sqlite3 import DatabaseError, OperationalError
from zlib import crc32

from router.home import home, log_failure, private_path, remove
from router.sealed import seal, unseal
from router.session.database import open_database

EXPIRY_SECONDS = 14 * 86_400
# A second run for the same prompt comes within this time.
REPEAT_SECONDS = 10
# The write lock is held until the state is saved, so a hook that is registered twice runs one after the other.
_SETUP = """
PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY, sealed BLOB);
"""

# A skill's name, score, and points by part.
Standing = tuple[str, float, dict[str, float]]


class Conversation:
    def __init__(self) -> None:
        self.answered = ("", 0.0)  # Which prompt, and when.
        self.loaded: list[str] = []  # Skills invoked or announced since the last compaction.
        self.offset = 0  # How much of the transcript has been read.
        self.messages: list[tuple[int, int]] = []  # Where the latest messages stand in the transcript.
        self.files: list[tuple[int, str]] = []  # The latest files, each with the turn that touched it.
        self.turn = 0
        self.turn_at = ""
        self.listing = ""  # The names that the host lists, each between line breaks; empty if unknown.
        self.listed_at = ""
        self.fileless: dict[str, tuple[str, bytes]] = {}  # Listed skills with no file: description, profile.
        self.unplaced: dict[str, str] = {}  # Listed names and descriptions not yet compared with the disk.
        self.library_digest = ""
        self.last_reason = ""
        self.last_ranking: list[Standing] = []
        self.last_message = 0  # A checksum, to find the message again in the transcript.

    def is_repeat(self, prompt_id: str, message: str) -> bool:
        """Whether another registration of the hook has just answered this very prompt."""
        (before, at), self.answered = self.answered, (f"{prompt_id} {checksum(message)}", time.time())
        return bool(prompt_id) and before == self.answered[0] and time.time() - at < REPEAT_SECONDS

    def remember(self, message: str, reason: str, ranking: list[Standing]) -> None:
        self.last_message, self.last_reason, self.last_ranking = checksum(message), reason, ranking


def checksum(text: str) -> int:
    return crc32(text.strip().encode(errors="replace"))


class ConversationFile:
    """A context manager that gives a conversation, locked, and saves it."""

    def __init__(self, session: str) -> None:
        safe = session if session.replace("-", "").isalnum() and len(session) < 80 else checksum(session)
        self._parts = ("cache", "conversations", f"{safe}.sqlite")
        self._conversation = Conversation()

    def __enter__(self) -> Conversation:
        try:
            self._load(private_path(*self._parts))
        except (OSError, DatabaseError) as error:
            log_failure(error)
            if isinstance(error, DatabaseError) and not isinstance(error, OperationalError):
                remove(home(*self._parts))  # Damaged, and only a cache.
            self._load(":memory:")
        return self._conversation

    def _load(self, path: str) -> None:
        self._database = open_database(path, _SETUP)
        for (sealed,) in self._database.execute("SELECT CAST(sealed AS BLOB) FROM state").fetchall():
            vars(self._conversation).update(unseal(sealed or b"") or {})

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if not failure:
                self._database.execute("REPLACE INTO state VALUES (0, ?)", (seal(vars(self._conversation)),))
                self._database.commit()
        except DatabaseError as error:
            log_failure(error)
        self._database.close()


def expire_conversations() -> None:
    folder = home("cache", "conversations")
    for file in os.scandir(folder) if os.path.isdir(folder) else ():
        if time.time() - file.stat().st_mtime > EXPIRY_SECONDS:
            remove(file.path)
