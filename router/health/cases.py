"""Reads an author's trigger tests: skill-creator's JSON, or JSON Lines or CSV of message and skill."""

import csv
import io
import json
from collections.abc import Iterator
from dataclasses import dataclass

from router.errors import UserError

LARGEST_FILE = 20_000_000
_MESSAGE_KEYS, _SKILL_KEYS = ("message", "query", "prompt"), ("skill", "expect", "expected")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_DELIMITERS = ",;\t|"

Row = dict[str, object]


@dataclass
class Case:
    place: str  # "line 3" or "entry 3".
    message: str
    skill: str | None  # Empty where the file means one skill and does not name it; None for no skill at all.
    should_fire: bool


def read_cases(content: bytes, label: str) -> list[Case]:
    if len(content) > LARGEST_FILE:
        raise UserError(f"{label} is larger than {LARGEST_FILE // 1_000_000} MB")
    try:
        text = content.decode("utf-8-sig")
        if "\0" in text:
            raise UnicodeError("it holds zero bytes")
        cases = [_case(place, row) for place, row in _rows(text)]
    except UnicodeError as error:
        raise UserError(f"{label} is not UTF-8 text ({error}). Save it as UTF-8.") from error
    except (ValueError, RecursionError, csv.Error) as error:
        raise UserError(f"{label}: {error}") from error
    if not cases:
        raise UserError(f"{label} holds no cases")
    return cases


def _rows(text: str) -> Iterator[tuple[str, object]]:
    if text.lstrip().startswith("["):
        yield from ((f"entry {number}", row) for number, row in enumerate(json.loads(text), 1))
    elif text.lstrip().startswith("{"):
        for number, line in enumerate(io.StringIO(text, newline=None), 1):
            try:
                yield from [(f"line {number}", json.loads(line))] if line.strip() else []
            except json.JSONDecodeError as error:
                raise ValueError(f"line {number} is not one JSON object: {error.msg}") from error
    elif text.strip():
        yield from _table(text)


def _table(text: str) -> Iterator[tuple[str, object]]:
    """The header may follow a title, and it says which delimiter the file uses."""
    lines = list(io.StringIO(text, newline=None))
    for start, line in enumerate(lines[:20]):
        for delimiter in _DELIMITERS:
            header = [
                _key(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            ]
            if set(header) & set(_MESSAGE_KEYS) and set(header) & {*_SKILL_KEYS, "should_trigger"}:
                yield from _table_rows(lines, start + 1, delimiter, header)
                return
    raise ValueError("a CSV file needs a header row with the columns message and skill")


def _table_rows(lines: list[str], start: int, delimiter: str, header: list[str]) -> Iterator[tuple[str, object]]:
    named = [key for key in header if key]
    if len(set(named)) < len(named):
        raise ValueError(f"line {start} names a column twice")
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        place = f"line {start + reader.line_num}"
        row = dict(zip(header, [*cells, *[""] * len(header)], strict=False))
        if any(cell.strip() for cell in cells[len(header) :]):
            raise ValueError(
                f"{place} has more cells than the header; put a message that holds {delimiter} in quotes"
            )
        if cells[-1:] and cells[-1].endswith("\n") and reader.line_num == len(lines) - start:
            raise ValueError(f"a quote is still open at {place}")
        if any(cell.strip() for cell in cells) and list(map(_key, cells)) != header:
            yield place, row


def _key(cell: str) -> str:
    return "_".join(cell.lower().replace("-", " ").split())


def _case(place: str, given: object) -> Case:
    row: Row = {_key(key): value for key, value in given.items()} if isinstance(given, dict) else {}
    message = next((row[key] for key in _MESSAGE_KEYS if key in row), None)
    if not isinstance(message, str) or not message.strip():
        raise ValueError(f'{place} needs a "message" or a "query" that is text')
    skills = [row[key] for key in _SKILL_KEYS if key in row]
    skill = (skills[0] if skills else "") or ""
    if not isinstance(skill, str):
        raise ValueError(f'{place}: "skill" must be one name, or empty for no skill')
    if "should_trigger" in row:
        should_fire = _TRUTHS.get(str(row["should_trigger"]).strip().lower())
        if should_fire is None:
            raise ValueError(f'{place}: "should_trigger" must be true or false')
        return Case(place, message.strip(), skill.strip(), should_fire)
    if not skills:
        raise ValueError(f'{place} needs a "skill" (null for none) or "should_trigger"')
    is_none = skill.strip().lower() in ("", "none", "null", "-", "n/a")
    return Case(place, message.strip(), None if is_none else skill.strip(), not is_none)
