"""Reads a large JSON document a value at a time. Parsed whole, it would take many times its size in memory."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

WINDOW = 1_000_000
LONGEST_VALUE = 16_000_000
# A number that is cut at "1." or "1e-" parses as 1, so a value counts only with this much text after it.
_MARGIN = 3
_NOT_SPACE = re.compile(r"[^ \t\r\n]")


class JsonError(Exception):
    """Its text holds nothing of the document's."""


def _object_of(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("a key is given twice")
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_object_of)


class JsonStream:
    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text = ""
        self._at = 0
        self._lines_passed = 0

    def peek(self) -> str:
        """The first character of what comes next, or "" at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def value(self) -> object:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if self._read_more():
                    continue
                raise self._error(error.msg.removesuffix(" at").lower(), error.pos) from error
            except (ValueError, RecursionError) as error:
                raise self._error("a doubled key, a huge number or too deep a nesting", self._at) from error
            if end + _MARGIN <= len(self._text) or not self._read_more():
                self._at = end
                return value

    def items(self) -> Iterator[object]:
        """The values of the array that comes next."""
        for _ in self._members("[", "]"):
            yield self.value()

    def keys(self) -> Iterator[str]:
        """The keys of the object that comes next. The caller reads each one's value."""
        seen = set()
        for _ in self._members("{", "}"):
            key = self.value()
            if not isinstance(key, str) or key in seen:
                raise self._error("a key that is doubled or is no string", self._at)
            seen.add(key)
            self._take(":")
            yield key

    def finish(self) -> None:
        if self.peek():
            raise self._error("more text after the end", self._at)

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self._at += 1
                yield
        self._take(closing)

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            raise self._error(f"expecting '{mark}'", self._at)
        self._at += 1

    def _read_more(self) -> bool:
        """Keeps what is yet to be parsed. False at the end of the file."""
        unparsed = len(self._text) - self._at
        if unparsed >= LONGEST_VALUE:
            raise self._error(f"a value that is malformed or over {LONGEST_VALUE // 1_000_000} MB", self._at)
        try:
            more = self._file.read(max(WINDOW, unparsed))
        except UnicodeDecodeError as error:
            raise JsonError("text in another encoding") from error
        if more:
            self._lines_passed += self._text.count("\n", 0, self._at)
            self._text = self._text[self._at :] + more
            self._at = 0
        return bool(more)

    def _error(self, cause: str, position: int) -> JsonError:
        line = 1 + self._lines_passed + self._text.count("\n", 0, position)
        return JsonError(f"{cause} at line {line}")
