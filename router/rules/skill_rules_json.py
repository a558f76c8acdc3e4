"""Reads the skill-rules.json of diet103/claude-code-infrastructure-showcase, as its own hooks do."""

import json
import re

from router.rules.dialects import from_javascript
from router.rules.draft import PRIORITIES, Allowance, BadRule, Draft, Reading, TooManyPatterns, shown
from router.storage.json_values import mapping

_TOKEN = re.compile(r'(?P<colon>:\s*)?(?P<string>"(?:\\.|[^"\\])*")|[{}\[\]]')
_TRIGGERS = {"promptTriggers": ("keywords", "intentPatterns"), "fileTriggers": ("pathPatterns", "pathExclusions")}
# These ask for nothing, so nothing is lost.
_REMARKS = ("$schema", "version", "description", "notes")
Lines = dict[tuple[str, ...], int]


def read_skill_rules(source: str) -> Reading:
    reading = Reading()
    try:
        document = json.loads(source)
    except json.JSONDecodeError as error:
        return Reading(problems=[(error.lineno, f"it is not valid JSON: {error.msg}. The file is skipped")])
    except (ValueError, RecursionError):
        return Reading(problems=[(1, "it nests too deeply, or holds too long a number. The file is skipped")])
    lines = _lines_of_keys(source)
    if not isinstance(document, dict) or not isinstance(document.get("skills"), dict):
        return Reading(problems=[(1, 'it has no object named "skills". The file is skipped')])

    unused = [key for key in document if key not in ("skills", *_REMARKS)]
    allowance = Allowance()
    for name, settings in document["skills"].items():
        rule = Draft(lines["skills", name], allowance, [name])
        if not isinstance(settings, dict):
            reading.problems.append((rule.line, f"{shown(name)} must hold an object. It is skipped"))
            continue
        priority = str(settings.get("priority") or "").strip().lower()
        if priority in PRIORITIES:
            rule.priority = PRIORITIES.index(priority)
        elif priority:
            unknown = f"priority must be one of {', '.join(PRIORITIES)}. It counts as medium"
            reading.problems.append((lines["skills", name, "priority"], unknown))
        try:
            reading.problems += _add_triggers(rule, settings, lines)
        except TooManyPatterns as error:
            reading.problems.append((error.line, str(error)))
            break
        reading.add(rule)
        unused += _unused_keys(settings)
    reading.unused_keys = list(dict.fromkeys(unused))
    return reading


def _add_triggers(rule: Draft, settings: dict[str, object], lines: Lines) -> list[tuple[int, str]]:
    """Returns the problems. A skill has one entry for all its triggers, so a bad one leaves the others working."""
    problems = []
    for section, keys in _TRIGGERS.items():
        place = ("skills", rule.skills[0], section)
        if not isinstance(settings.get(section) or {}, dict):
            problems.append((lines[place], f"{section} must hold an object. It is skipped"))
        for key in keys:
            given = mapping(settings.get(section)).get(key) or []
            for value in given if isinstance(given, list) else [given]:
                line = lines.get((*place, key, str(value)), lines[(*place, key)])
                try:
                    _add_trigger(rule, key, value, line)
                except BadRule as error:
                    problems.append((error.line, f"{error}. It is skipped"))
    return problems


def _add_trigger(rule: Draft, key: str, value: object, line: int) -> None:
    if not isinstance(value, str):
        raise BadRule(line, f"{key} holds a value that is not a string")
    if key == "keywords":
        rule.add_substring(value, line)
    elif key == "intentPatterns":
        rule.add_pattern(from_javascript(value), line, value)
    elif key == "pathPatterns":
        rule.add_glob(value, line)
    else:
        rule.add_exclusion(value, line)


def _unused_keys(settings: dict[str, object]) -> list[str]:
    unused = []
    for key, value in settings.items():
        if key in _TRIGGERS:
            unused += [f"{key}.{inner}" for inner in mapping(value) if inner not in _TRIGGERS[key]]
        elif key not in ("priority", *_REMARKS):
            unused.append(key)
    return unused


def _lines_of_keys(source: str) -> Lines:
    """The line of every key, and of every string in a list, by the keys that lead to it. `source` is valid JSON."""
    lines: Lines = {}
    keys: list[str] = []  # The latest string at each depth.
    line = 1
    counted_to = 0
    for token in _TOKEN.finditer(source):
        line += source.count("\n", counted_to, token.start())
        counted_to = token.start()
        if token[0] in "{[":
            keys.append("")
        elif token[0] in "}]":
            keys.pop()
        elif keys and not token["colon"]:
            keys[-1] = json.loads(token["string"])
            lines[tuple(keys)] = line
    return lines
