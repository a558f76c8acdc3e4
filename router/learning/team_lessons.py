"""The team's lessons: .skill-matcher/lessons/NAME.txt, with an example, a word or a near miss on each line."""

import os
import re
from collections import Counter
from urllib.parse import quote, unquote

from router.catalog import Lesson
from router.errors import UserError
from router.hosts.host import Host
from router.learning import lessons, team_files
from router.learning.team_files import TeamFile
from router.storage.documents import data_lock
from router.system.paths import expanduser, joinpath

FOLDER = "lessons"
SUFFIX = ".txt"
# What a line opens with, and how many of each a file may hold, in the order of a Lesson's parts.
_MOST = dict(zip(("example", "word", "near miss"), lessons.MOST.values(), strict=True))
_LINE = re.compile(r"(example|word|near[ _-]?miss)(?:e?s)? ?: ?(.+)", re.IGNORECASE)


def lesson_paths(host: Host) -> dict[str, list[str]]:
    """By the skill's name in lower case, since some file systems keep no two files that differ only in case."""
    folder = joinpath(team_files.require_team_folder(host), FOLDER)
    if problem := team_files.leaves_project(host, folder):
        raise UserError(problem)
    try:
        file_names = sorted(os.listdir(folder))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise UserError(f"{folder} cannot be read: {error.strerror}.") from error
    paths: dict[str, list[str]] = {}
    for file_name in file_names:
        name, suffix = os.path.splitext(file_name)
        if suffix.lower() == SUFFIX:
            paths.setdefault(unquote(name).lower(), []).append(joinpath(folder, file_name))
    return paths


def read_lesson_file(host: Host, path: str) -> TeamFile:
    counts: Counter[str] = Counter()

    def parse(line: str) -> str:
        found = _LINE.fullmatch(line)
        if not found:
            raise ValueError('expected "example:", "word:" or "near miss:", and then its text')
        kind = "near miss" if found[1].lower().startswith("near") else found[1].lower()
        if len(found[2]) > lessons.LONGEST_TEXT:
            raise ValueError(f"it is longer than {lessons.LONGEST_TEXT:,} characters")
        counts[kind] += 1
        if counts[kind] > _MOST[kind]:
            raise ValueError(f'a file may hold {_MOST[kind]} lines of "{kind}:"')
        return f"{kind}: {found[2]}"

    return team_files.read_team_file(host, path, parse)


def lesson_in(file: TeamFile) -> Lesson:
    """The order of the lines does not matter. Where a merge has left a message as both, the example stands."""
    parts: dict[str, list[str]] = {kind: [] for kind in _MOST}
    for item in sorted(set(file.items.values())):
        kind, _, text = item.partition(": ")
        parts[kind].append(text)
    examples, words, near_misses = map(tuple, parts.values())
    return lessons.merged(((), (), near_misses), (examples, words, ()))


def change_team_lessons(host: Host, changes: lessons.Changes) -> None:
    """Nothing is written unless all of it can be."""
    folder = joinpath(team_files.require_team_folder(host), FOLDER)
    with data_lock():
        existing = lesson_paths(host)
        edits: list[tuple[TeamFile, set[str]]] = []
        for entry, lesson in changes:
            # Quoted, since a colon or a slash cannot stand in every system's file names.
            usual = joinpath(folder, quote(entry.name, safe="", errors="replace") + SUFFIX)
            files = [read_lesson_file(host, path) for path in existing.get(entry.name.lower(), [usual])]
            if lesson:
                _refuse_own_paths(host, lesson, entry.name)
                edits.append((files[0], _items_of(lessons.added_to(lesson_in(files[0]), lesson, entry.name))))
            else:
                edits += [(file, set()) for file in files]
        team_files.write_team_files(host, edits)


def _items_of(lesson: Lesson) -> set[str]:
    return {f"{kind}: {text}" for kind, texts in zip(_MOST, lesson, strict=True) for text in texts}


def _refuse_own_paths(host: Host, lesson: Lesson, name: str) -> None:
    """Such a path means nothing to a colleague, and tells where this user keeps things."""
    text = "\n".join(_items_of(lesson))
    for folder in (host.checkout, host.root, expanduser("~")):
        if os.path.basename(folder) and re.search(rf"(?<![\w.]){re.escape(folder)}(?![\w-])", text):
            raise UserError(
                f"The lesson for {name} holds a path on this machine, {folder}. "
                "Write it relative to the project. Nothing was changed."
            )
