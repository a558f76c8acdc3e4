"""Taught example messages and words, in $SM_HOME/taught.json. This is the user's data."""

import os

from router.catalog.entry import UNTAUGHT, Entry, Lesson
from router.errors import UserError
from router.storage.documents import data_lock, read_document, write_document
from router.storage.home import home
from router.storage.json_values import mapping
from router.text import count

FILE = "taught.json"
FORMAT = 1
MOST = {"examples": 200, "words": 500}
LONGEST_TEXT = 1_000
# With no words and fewer examples than this, a skill still counts as untaught.
ENOUGH_EXAMPLES = 3
# How many skills the model is given at a time.
BATCH = 10


def source_of(entry: Entry) -> str:
    """What a lesson is tied to. It outlasts edits and plugin upgrades, and no other project's skill shares it."""
    return (
        f"project:{os.path.realpath(entry.path)}" if entry.origin == "project" else f"{entry.origin}:{entry.name}"
    )


def is_taught(entry: Entry) -> bool:
    return bool(entry.lesson[1]) or len(entry.lesson[0]) >= ENOUGH_EXAMPLES


def untaught(entries: list[Entry]) -> list[Entry]:
    found = [entry for entry in entries if entry.path and not is_taught(entry)]
    return sorted(found, key=lambda entry: entry.name)


def untaught_line(waiting: int) -> str:
    if not waiting:
        return "Every skill is taught."
    return f"{count(waiting, 'skill')} untaught: /sm teach in a conversation makes routing more accurate."


def read_lessons() -> dict[str, Lesson]:
    """By source."""
    skills = mapping((read_document(FILE, FORMAT, {"skills": dict}) or {}).get("skills"))
    return {source: lesson_from(given, f'{home(FILE)}, entry "{source}"') for source, given in skills.items()}


def lesson_from(given: object, label: str) -> Lesson:
    if not isinstance(given, dict) or not given.keys() <= MOST.keys():
        raise UserError(f'{label} must be an object with the keys "examples" and "words" only')
    parts = []
    for key, most in MOST.items():
        texts = given.get(key, [])
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            raise UserError(f'{label}: "{key}" must be a list of strings')
        parts.append(tuple(dict.fromkeys(filter(None, (" ".join(text.split()) for text in texts)))))
        if len(parts[-1]) > most or any(len(text) > LONGEST_TEXT for text in texts):
            raise UserError(f'{label}: "{key}" may hold {most} strings of up to {LONGEST_TEXT:,} characters')
    return parts[0], parts[1]


def as_json(lesson: Lesson) -> dict[str, list[str]]:
    return {"examples": list(lesson[0]), "words": list(lesson[1])}


def change_lessons(changes: list[tuple[Entry, Lesson | None]]) -> None:
    """Adds each lesson to what its skill has, or with None drops that. All of it happens or none."""
    with data_lock():
        lessons = read_lessons()
        for entry, lesson in changes:
            examples, words = lessons.pop(source_of(entry), UNTAUGHT)
            if lesson:
                merged = as_json((examples + lesson[0], words + lesson[1]))
                lessons[source_of(entry)] = lesson_from(merged, f"{entry.name}, with what it was taught before")
        write_document(FILE, FORMAT, {"skills": {source: as_json(lessons[source]) for source in sorted(lessons)}})
