"""Reads an author's trigger tests: skill-creator's two JSON files, or JSON Lines or CSV of message and skill."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from router.errors import UserError
from router.text import truth_of

LARGEST_FILE = 20_000_000
LONGEST_TITLE = 20  # The lines that may stand above a table's header.
_MESSAGE_KEYS = ("message", "query", "prompt")
_SKILL_KEYS = ("skill", "skills", "expect", "expected")
_NO_SKILL = ("", "none", "null", "-", "n/a")
_DELIMITERS = ",;\t|"
# What may stand around cases that were copied from a page or a chat. Only whole lines at the two ends count.
_OPENING = re.compile(r"(?:[ \t]*(?:```[^\n]*|//[^\n]*|#[^\n]*)?\n)*(?=[ \t]*[\[{])")
_CLOSING_FENCE = re.compile(r"^```\s*\Z", re.MULTILINE)

Row = dict[str, object]
Placed = tuple[str, object]  # "line 3" or "entry 3", and what stands there.


@dataclass(frozen=True)
class Case:
    place: str
    message: str
    skills: tuple[
        str, ...
    ]  # Any one of them will do. With none, and `may_be_silent` false, the file's own is meant.
    should_fire: bool
    may_be_silent: bool = False  # Whether "no skill" is among the answers that it takes.

    @property
    def means_own_skill(self) -> bool:
        return not self.skills and not self.may_be_silent


@dataclass(frozen=True)
class CaseFile:
    label: str
    cases: list[Case]
    skill: str = ""  # The skill that the file says it tests.


def read_cases(content: bytes, label: str) -> CaseFile:
    if len(content) > LARGEST_FILE:
        raise UserError(f"{label} is larger than {LARGEST_FILE // 1_000_000} MB")
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
        if "\0" in text:
            raise UnicodeError("it holds zero bytes")
        skill, rows = _rows(text)
        cases = [_case(place, row) for place, row in rows]
    except UnicodeError as error:
        raise UserError(f"{label} is not UTF-8 text ({error}). Save it as UTF-8.") from error
    except (ValueError, RecursionError, csv.Error) as error:
        raise UserError(f"{label}: {error}") from error
    if not cases:
        raise UserError(f"{label} holds no cases")
    return CaseFile(label, cases, skill)


def _rows(text: str) -> tuple[str, list[Placed]]:
    """The skill that the file names for all its cases, or "", and the cases."""
    text = _CLOSING_FENCE.sub("", text)
    if not text.strip():
        return "", []
    opening = _OPENING.match(text)
    if not opening:
        return "", list(_table(text))
    # The lines stay, so that an error gives the line as the author's editor numbers it.
    text = "\n" * opening[0].count("\n") + text[opening.end() :]
    if _is_json_lines(text):
        return "", list(_json_lines(text))
    document = _document(text)
    if isinstance(document, list):
        return "", _entries(document)
    return _evals(document)


def _is_json_lines(text: str) -> bool:
    try:
        first = json.loads(text.lstrip().partition("\n")[0])
    except json.JSONDecodeError:
        return False
    return isinstance(first, dict) and "evals" not in first


def _json_lines(text: str) -> Iterator[Placed]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            yield f"line {number}", json.loads(line)
        except json.JSONDecodeError as error:
            raise ValueError(f"line {number} is not one JSON object: {error.msg}") from error


def _document(text: str) -> list[object] | Row:
    try:
        document: list[object] | Row = json.loads(text)
    except json.JSONDecodeError as error:
        has_spare_comma = text[: error.pos].rstrip().endswith(",") and text[error.pos :].startswith(("]", "}"))
        cause = "a comma follows the last item" if has_spare_comma else error.msg
        raise ValueError(f"line {error.lineno} is not valid JSON: {cause}") from error
    return document


def _entries(rows: list[object]) -> list[Placed]:
    return [(f"entry {number}", row) for number, row in enumerate(rows, 1)]


def _evals(document: Row) -> tuple[str, list[Placed]]:
    """skill-creator's evals.json. Each prompt is a task for the skill; what it expects is the task's result."""
    skill, evals = document.get("skill_name") or "", document.get("evals")
    if not isinstance(evals, list):
        raise ValueError('it has no list of "evals"; give that, an array of cases, or one whole case on each line')
    if not isinstance(skill, str):
        raise ValueError('"skill_name" must be one name')
    rows: list[object] = []
    for given in evals:
        row = _with_plain_keys(given)
        wanted = {key: row[key] for key in (*_MESSAGE_KEYS, "skill", "should_trigger") if key in row}
        if "skill" not in wanted:
            wanted.setdefault("should_trigger", True)
        rows.append(wanted)
    return skill.strip(), _entries(rows)


def _table(text: str) -> Iterator[Placed]:
    """The header may follow a title, and it says which delimiter the file uses."""
    lines = list(io.StringIO(text))
    for start, line in enumerate(lines[:LONGEST_TITLE]):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            header = list(map(_key, cells))
            if set(header) & set(_MESSAGE_KEYS) and set(header) & {*_SKILL_KEYS, "should_trigger"}:
                return _table_rows(lines, start + 1, delimiter, header)
    raise ValueError("a CSV file needs a header row with the columns message and skill")


def _table_rows(lines: list[str], start: int, delimiter: str, header: list[str]) -> Iterator[Placed]:
    columns = [key for key in header if key]
    if len(set(columns)) < len(columns):
        raise ValueError(f"line {start} names a column twice")
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    end = start
    for cells in reader:
        begin = end
        end = start + reader.line_num
        place = f"line {begin + 1}"
        if any("\n" in cell for cell in cells) and not _is_well_quoted(lines[begin:end], delimiter):
            raise ValueError(f"{place} opens a quote that is not closed")
        if any(cell.strip() for cell in cells[len(header) :]):
            raise ValueError(
                f"{place} has more cells than the header; put a message that holds {delimiter} in quotes"
            )
        if not any(cell.strip() for cell in cells) or list(map(_key, cells)) == header:
            continue
        # A footer, or a message whose skill was forgotten, would pass as a case that wants no skill.
        if set(header[len(cells) :]) & set(_SKILL_KEYS) and "should_trigger" not in header:
            raise ValueError(f"{place} has no cell for the skill; to mean no skill, leave that cell empty")
        yield place, dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))


def _is_well_quoted(lines: list[str], delimiter: str) -> bool:
    """A stray quote swallows the rows up to the next one, and their cases would be lost."""
    try:
        return bool(list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)))
    except csv.Error:
        return False


def _key(cell: str) -> str:
    return "_".join(cell.lower().replace("-", " ").split())


def _with_plain_keys(given: object) -> Row:
    if not isinstance(given, dict):
        return {}
    return {_key(key): value for key, value in given.items()}


def _case(place: str, given: object) -> Case:
    row = _with_plain_keys(given)
    message = next((row[key] for key in _MESSAGE_KEYS if key in row), None)
    if not isinstance(message, str) or not message.strip():
        raise ValueError(f'{place} needs a "message" or a "query" that is text')

    truth_keys = _truth_keys(row)
    answers = [row[key] or "" for key in _SKILL_KEYS if key in row and key not in truth_keys]
    if not answers and not truth_keys:
        raise ValueError(f'{place} needs a "skill" (null for none) or "should_trigger"')
    if any(answer != answers[0] for answer in answers):
        raise ValueError(f"{place} names different skills under two keys; to accept either, give one list")
    names = _names(place, answers[0] if answers else "")
    skills = tuple(name for name in names if name.lower() not in _NO_SKILL)
    may_be_silent = len(skills) < len(names)
    if not truth_keys:
        return Case(place, message.strip(), skills, bool(skills), may_be_silent)

    should_fire = truth_of(row[truth_keys[0]])
    if should_fire is None or any(truth_of(row[key]) != should_fire for key in truth_keys):
        raise ValueError(f'{place}: "{truth_keys[0]}" must be true or false')
    if names == [""]:  # Beside a truth, an empty cell leaves the skill unsaid.
        return Case(place, message.strip(), (), should_fire)
    if should_fire and not skills:
        raise ValueError(f"{place} should trigger, but names no skill")
    return Case(place, message.strip(), skills, should_fire, may_be_silent)


def _truth_keys(row: Row) -> list[str]:
    """In some files "expected" holds a skill's name, and in others whether it should fire."""
    keys = [key for key in ("expect", "expected") if truth_of(row.get(key)) is not None]
    if "should_trigger" in row:
        keys.insert(0, "should_trigger")
    return keys


def _names(place: str, answer: object) -> list[str]:
    """A cell of a table can hold no list, so there | stands between the names."""
    if isinstance(answer, str):
        return [name.strip() for name in answer.split("|") if name.strip()] or [""]
    if isinstance(answer, list) and all(name is None or isinstance(name, str) for name in answer):
        return [(name or "").strip() for name in answer]
    raise ValueError(f'{place}: "skill" must be a name, a list of names, or empty for no skill')
