"""Reads an author's trigger tests: skill-creator's JSON, or JSON Lines or CSV of message and skill."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from router.errors import UserError

LARGEST_FILE = 20_000_000
_MESSAGE_KEYS, _SKILL_KEYS = ("message", "query", "prompt"), ("skill", "expect", "expected")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_DELIMITERS = ",;\t|"
# What may stand around cases that were copied from a page or a chat. Only whole lines at the two ends count.
_OPENING = re.compile(r"(?:[ \t]*(?:```[^\n]*|//[^\n]*|#[^\n]*)?\n)*(?=[ \t]*[\[{])")
_CLOSING_FENCE = re.compile(r"^```\s*\Z", re.MULTILINE)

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
        text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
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
    text = _CLOSING_FENCE.sub("", text)
    opening = _OPENING.match(text)
    if not opening:
        yield from _table(text) if text.strip() else ()
        return
    # The lines stay, so that an error gives the line as the author's editor numbers it.
    text = "\n" * opening[0].count("\n") + text[opening.end() :]
    if text.lstrip().startswith("["):
        yield from _array(text)
    else:
        yield from _json_lines(text)


def _array(text: str) -> Iterator[tuple[str, object]]:
    try:
        rows = json.loads(text)
    except json.JSONDecodeError as error:
        has_spare_comma = text[: error.pos].rstrip().endswith(",") and text[error.pos :].startswith(("]", "}"))
        cause = "a comma follows the last item" if has_spare_comma else error.msg
        raise ValueError(f"line {error.lineno} is not valid JSON: {cause}") from error
    yield from ((f"entry {number}", row) for number, row in enumerate(rows, 1))


def _json_lines(text: str) -> Iterator[tuple[str, object]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() == "{":
            raise ValueError(
                f"line {number} opens an object that runs over several lines; "
                "give an array of cases, or one whole case on each line"
            )
        try:
            yield from [(f"line {number}", json.loads(line))] if line.strip() else []
        except json.JSONDecodeError as error:
            raise ValueError(f"line {number} is not one JSON object: {error.msg}") from error


def _table(text: str) -> Iterator[tuple[str, object]]:
    """The header may follow a title, and it says which delimiter the file uses."""
    lines = list(io.StringIO(text))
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
    end = start
    for cells in reader:
        begin, end = end, start + reader.line_num
        place = f"line {begin + 1}"
        if any("\n" in cell for cell in cells) and not _is_well_quoted(lines[begin:end], delimiter):
            raise ValueError(f"{place} opens a quote that is not closed")
        row = dict(zip(header, [*cells, *[""] * len(header)], strict=False))
        if any(cell.strip() for cell in cells[len(header) :]):
            raise ValueError(
                f"{place} has more cells than the header; put a message that holds {delimiter} in quotes"
            )
        if not any(cell.strip() for cell in cells) or list(map(_key, cells)) == header:
            continue
        # A footer, or a message whose skill was forgotten, would pass as a case that wants no skill.
        if set(header[len(cells) :]) & set(_SKILL_KEYS) and "should_trigger" not in header:
            raise ValueError(f"{place} has no cell for the skill; to mean no skill, leave that cell empty")
        yield place, row


def _is_well_quoted(lines: list[str], delimiter: str) -> bool:
    """A stray quote swallows the rows up to the next one, and their cases would be lost."""
    try:
        return bool(list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)))
    except csv.Error:
        return False


def _key(cell: str) -> str:
    return "_".join(cell.lower().replace("-", " ").split())


def _case(place: str, given: object) -> Case:
    row: Row = {_key(key): value for key, value in given.items()} if isinstance(given, dict) else {}
    message = next((row[key] for key in _MESSAGE_KEYS if key in row), None)
    if not isinstance(message, str) or not message.strip():
        raise ValueError(f'{place} needs a "message" or a "query" that is text')
    # "expected" holds a skill's name in some files, and whether it should fire in others.
    flags = [key for key in ("should_trigger", "expect", "expected") if key in row]
    flags = [key for key in flags if key == "should_trigger" or _truth(row[key]) is not None]
    skills = [row[key] or "" for key in _SKILL_KEYS if key in row and key not in flags]
    if not skills and not flags:
        raise ValueError(f'{place} needs a "skill" (null for none) or "should_trigger"')
    skill = skills[0] if skills else ""
    if not isinstance(skill, str) or any(other != skill for other in skills):
        raise ValueError(f'{place}: "skill" must be one name, or empty for no skill')
    is_none = skill.strip().lower() in ("none", "null", "-", "n/a") or not (skill.strip() or flags)
    truths = {_truth(row[key]) for key in flags} or {not is_none}
    if None in truths or len(truths) > 1:
        raise ValueError(f'{place}: "{flags[0]}" must be true or false')
    if is_none and True in truths:
        raise ValueError(f"{place} should trigger, but names no skill")
    return Case(place, message.strip(), None if is_none else skill.strip(), True in truths)


def _truth(value: object) -> bool | None:
    return _TRUTHS.get(str(value).strip().lower())
