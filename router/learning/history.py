"""$SM_HOME/history.json: when skills were last invoked, which are muted, and this install's key."""

import os

from router.errors import UserError
from router.storage.documents import data_lock, read_document, write_document
from router.storage.json_values import mapping, text, texts

FILE = "history.json"
FORMAT = 1


class History:
    def __init__(self) -> None:
        self.key = ""  # What learnt terms are hashed under; empty until the file is first written.
        self.last_used: dict[str, str] = {}
        self.muted: set[str] = set()
        self.problem = ""

    @property
    def needs_key(self) -> bool:
        """Whether the file is yet to be written; any update makes this install's key."""
        return not self.key and not self.problem

    def read(self) -> None:
        stored = read_document(FILE, FORMAT, {"key": str, "last_used": dict, "muted": list}) or {}
        self.key = text(stored.get("key"))
        self.last_used = {name: text(at) for name, at in mapping(stored.get("last_used")).items()}
        self.muted = set(texts(stored.get("muted")))

    def update(self, uses: dict[str, str] | None = None) -> None:
        with data_lock():
            self.read()
            # The host's event and its transcript both tell of a use, and a write costs a message a fifth more.
            later = {name: at for name, at in (uses or {}).items() if at > self.last_used.get(name, "")}
            self.last_used |= later
            if later or not self.key:
                self._write()

    def change_mutes(self, add: list[str], remove: list[str]) -> None:
        with data_lock():
            self.read()
            self.muted = self.muted.union(add).difference(remove)
            self._write()

    def _write(self) -> None:
        self.key = self.key or os.urandom(32).hex()
        write_document(FILE, FORMAT, {"key": self.key, "last_used": self.last_used, "muted": sorted(self.muted)})


class Muted:
    """Names and patterns."""

    def __init__(self, mutes: set[str] | list[str]) -> None:
        self._mutes = set(mutes)
        self._patterns = sorted(filter(is_pattern, mutes))

    def cause(self, name: str) -> str:
        """The name or the pattern that covers a skill, or ""."""
        if name in self._mutes:
            return name
        for pattern in self._patterns:
            if matches(name, pattern):
                return pattern
        return ""


def is_pattern(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def matches(name: str, pattern: str) -> bool:
    """As a shell's pattern does, in any case."""
    name, pattern = name.lower(), pattern.lower()
    core = pattern.strip("*")
    if is_pattern(core):
        from fnmatch import fnmatchcase  # It loads re, which the usual patterns spare every message.

        return fnmatchcase(name, pattern)
    if pattern.startswith("*"):
        return core in name if pattern.endswith("*") else name.endswith(core)
    return name.startswith(core) if pattern.endswith("*") else name == core


def read_history() -> History:
    """A file that cannot be read counts as empty, says why in `problem`, and refuses changes."""
    history = History()
    try:
        history.read()
    except UserError as error:
        history.problem = f"{error}. Mutes and learning are off until it is mended or deleted."
    return history
