"""What skills are taught: example messages, words and near misses. The user's are in $SM_HOME/taught.json."""

import os

from router.catalog import UNTAUGHT, Entry, Lesson
from router.errors import UserError
from router.hosts.host import repository_of, up_to_root
from router.storage import home
from router.storage.documents import data_lock, read_document, write_document
from router.storage.json_values import mapping
from router.system.paths import joinpath, realpath, relpath
from router.text import count

FILE = "taught.json"
FORMAT = 1
# In the order of a Lesson's parts.
MOST = {"examples": 200, "words": 500, "near_misses": 200}
LONGEST_TEXT = 1_000
# With no words and fewer examples than this, a skill still counts as untaught.
ENOUGH_EXAMPLES = 3
_IN_PROJECT = "project:"

# Each skill with what to add, or with None to drop what it has.
Changes = list[tuple[Entry, Lesson | None]]


def source_of(entry: Entry) -> str:
    """What a lesson is tied to. It outlasts edits and plugin upgrades, and no other project's skill shares it."""
    if entry.origin == "project":
        return _in_main_checkout(_IN_PROJECT + realpath(entry.path))
    return f"{entry.origin}:{entry.name}"


def _in_main_checkout(source: str) -> str:
    """A project's skill is the same one in every worktree."""
    if not source.startswith(_IN_PROJECT):
        return source
    path = source.removeprefix(_IN_PROJECT)
    folders = up_to_root(os.path.dirname(path), [".git"])
    if not folders or not os.path.isfile(joinpath(folders[-1], ".git")):
        return source
    return _IN_PROJECT + joinpath(repository_of(folders[-1]), relpath(path, folders[-1]))


def is_enough(lesson: Lesson) -> bool:
    examples, words, _ = lesson
    return bool(words) or len(examples) >= ENOUGH_EXAMPLES


def is_taught(entry: Entry) -> bool:
    return is_enough(entry.lesson)


def untaught(entries: list[Entry]) -> list[Entry]:
    found = [entry for entry in entries if entry.path and not is_taught(entry)]
    return sorted(found, key=lambda entry: entry.name)


def untaught_line(waiting: int, skipped: int = 0) -> str:
    """`skipped` is how many of those that wait are muted or held back."""
    if not waiting:
        return "Every skill is taught."
    if skipped == waiting:
        return f"Every skill is taught, apart from {skipped:,} muted or held back."
    aside = f" ({skipped:,} of them muted or held back)" if skipped else ""
    return f"{count(waiting, 'skill')} untaught{aside}: /sm teach in a conversation makes routing more accurate."


def merged(earlier: Lesson, later: Lesson) -> Lesson:
    """A message that one has as an example and the other as a near miss is what the later one says."""
    return (
        _joined(earlier[0], later[0], without=later[2]),
        _joined(earlier[1], later[1], without=()),
        _joined(earlier[2], later[2], without=later[0]),
    )


def _joined(earlier: tuple[str, ...], later: tuple[str, ...], without: tuple[str, ...]) -> tuple[str, ...]:
    dropped = set(map(str.casefold, without))
    kept = [text for text in earlier if text.casefold() not in dropped]
    return tuple(dict.fromkeys([*kept, *later]))


def lesson_from(given: object, label: str) -> Lesson:
    if not isinstance(given, dict) or not given.keys() <= MOST.keys():
        raise UserError(f'{label} must be an object with the keys "examples", "words" and "near_misses" only')
    examples, words, near_misses = (_texts_from(given.get(key, []), key, label) for key in MOST)
    if not set(map(str.casefold, examples)).isdisjoint(map(str.casefold, near_misses)):
        raise UserError(f"{label} has the same message as an example and as a near miss")
    return examples, words, near_misses


def _texts_from(given: object, key: str, label: str) -> tuple[str, ...]:
    if not isinstance(given, list) or not all(isinstance(text, str) for text in given):
        raise UserError(f'{label}: "{key}" must be a list of strings')
    texts = tuple(dict.fromkeys(" ".join(text.split()) for text in given if text.strip()))
    if len(texts) > MOST[key] or any(len(text) > LONGEST_TEXT for text in given):
        raise UserError(f'{label}: "{key}" may hold {MOST[key]} strings of up to {LONGEST_TEXT:,} characters')
    return texts


def as_json(lesson: Lesson) -> dict[str, list[str]]:
    examples, words, near_misses = lesson
    parts = {"examples": list(examples), "words": list(words)}
    if near_misses:
        parts["near_misses"] = list(near_misses)
    return parts


def added_to(earlier: Lesson, lesson: Lesson, name: str) -> Lesson:
    """Raises UserError if the two together are past the limits."""
    return lesson_from(as_json(merged(earlier, lesson)), f"{name}, with what it was taught before")


def read_lessons() -> dict[str, Lesson]:
    """By source."""
    lessons: dict[str, Lesson] = {}
    for key, lesson in _read_stored().items():
        source = _in_main_checkout(key)
        lessons[source] = merged(lessons.get(source, UNTAUGHT), lesson)
    return lessons


def _read_stored() -> dict[str, Lesson]:
    """A key may be a skill's path in a worktree, so several may stand for one source."""
    skills = mapping((read_document(FILE, FORMAT, {"skills": dict}) or {}).get("skills"))
    return {key: lesson_from(given, f'{home(FILE)}, entry "{key}"') for key, given in skills.items()}


def change_lessons(changes: Changes) -> None:
    """All of it happens or none."""
    with data_lock():
        stored = _read_stored()
        keys_by_source: dict[str, list[str]] = {}
        for key in stored:
            keys_by_source.setdefault(_in_main_checkout(key), []).append(key)
        for entry, lesson in changes:
            source = source_of(entry)
            earlier = UNTAUGHT
            for key in keys_by_source.get(source, [source]):
                earlier = merged(earlier, stored.pop(key, UNTAUGHT))
            if lesson:
                stored[source] = added_to(earlier, lesson, entry.name)
        write_document(FILE, FORMAT, {"skills": {key: as_json(stored[key]) for key in sorted(stored)}})
