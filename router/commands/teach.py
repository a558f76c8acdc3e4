"""`sm teach`."""

import json
from dataclasses import dataclass
from typing import BinaryIO

import click

from router.catalog import UNTAUGHT, Entry, Lesson
from router.catalog.names import held_back_error
from router.commands.common import current_scorer, host_options, json_option, report, skill_names, warn
from router.doctor.teaching import next_run, teachable_entry, waiting_skills
from router.errors import UserError
from router.hosts.host import Host
from router.hosts.trust import Trust
from router.index.library import Library
from router.learning import lessons, team_files
from router.learning.batches import first_batch
from router.learning.team import read_team
from router.learning.team_lessons import change_team_lessons
from router.scoring.scorer import Scorer
from router.storage import documents
from router.text import count

_USAGE = "give one of: NAME MESSAGE, NAME --clear, --import FILE, [NAME] --export, --next [NAME]..."


@dataclass
class _Outcome:
    facts: dict[str, object]
    lines: list[str]


@click.command()
@click.argument("name", required=False, shell_complete=skill_names)
@click.argument("messages", metavar="[MESSAGE]...", nargs=-1)
@click.option("--near-miss", is_flag=True, help="The messages only look like this skill's: it should stay silent.")
@click.option(
    "--import",
    "file",
    type=click.File("rb"),
    help='Add {"SKILL": {"examples": [], "words": [], "near_misses": []}}; - is stdin.',
)
@click.option("--skip-unknown", is_flag=True, help="With --import: pass over skills that are not installed.")
@click.option("--export", is_flag=True, help="Print what is taught, for NAME or for all, as --import reads it.")
@click.option(
    "--next",
    "next_batch",
    is_flag=True,
    help="Print what to write for the skills named, or those that gain most. It may follow --import.",
)
@click.option("--clear", is_flag=True, help="Drop what NAME was taught.")
@click.option("--project", is_flag=True, help="For the whole team, in the repository's .skill-matcher folder.")
@host_options
@json_option
def teach(
    name: str | None,
    messages: tuple[str, ...],
    near_miss: bool,
    file: BinaryIO | None,
    skip_unknown: bool,
    export: bool,
    next_batch: bool,
    clear: bool,
    project: bool,
    host: Host,
    as_json: bool,
) -> None:
    """Give skills example messages. In a conversation, /sm teach has the model write them.

    Example: sm teach slide-deck "something to show the board on friday"
    """
    names = []
    if next_batch and name is not None:
        names = [name, *messages]
        name = None
        messages = ()
    modes = [bool(messages), file is not None or next_batch, export, clear]
    is_name_wrong = not export and bool(name) != (bool(messages) or clear)
    if sum(modes) > 1 or is_name_wrong or (skip_unknown and not file) or (near_miss and not messages):
        raise click.UsageError(_USAGE)
    if project:
        team_files.require_team_folder(host)
    lessons.read_lessons()  # A damaged store must not look like an empty one.
    scorer = current_scorer(host)
    if export:
        _export(name, scorer.library, host, project)
        return
    if names:
        next_run(scorer, Trust(host), names)  # A wrong name is found before anything is imported.

    done = _Outcome({"changed": []}, [])
    if file:
        done = _change(_imported(file, scorer.library, skip_unknown), host, project)
    elif name:
        lesson = None if clear else _typed_lesson(messages, near_miss)
        done = _change([(teachable_entry(scorer.library, name), lesson)], host, project)
    scorer = current_scorer(host, warns=False)
    ahead = _next_batch(scorer, names, host, project) if next_batch else _standing(scorer, host)
    report(as_json, done.facts | ahead.facts, done.lines + ahead.lines)


def _change(changes: lessons.Changes, host: Host, project: bool) -> _Outcome:
    if project:
        change_team_lessons(host, changes)
    elif changes:
        lessons.change_lessons(changes)
    lines = _what_changed(changes, host, project)
    if project and changes:
        lines.append(team_files.where_written(host))
    return _Outcome({"changed": [entry.name for entry, _ in changes]}, lines)


def _what_changed(changes: lessons.Changes, host: Host, project: bool) -> list[str]:
    """A skill is called taught here only if it is not counted among the untaught."""
    lessons_now = {entry.name: entry.lesson for entry in current_scorer(host, warns=False).library.entries()}
    results = [lessons_now.get(entry.name, UNTAUGHT) for entry, _ in changes]
    if any(lesson is None for _, lesson in changes):
        lines = [f"Cleared {count(len(changes), 'skill')}."]
        if any(results[0]):
            other = "your own lesson; --clear without" if project else "the team's lesson; --clear with"
            lines.append(f"It still has {other} --project drops that.")
        return lines
    if project and not team_files.is_trusted(host):
        return [f"Wrote lessons for {count(len(changes), 'skill')}."]
    taught = sum(map(lessons.is_enough, results))
    begun = len(changes) - taught
    lines = []
    if taught or not begun:
        lines.append(f"Taught {count(taught, 'skill')}.")
    if begun:
        lines.append(
            f"Added to {count(begun, 'skill')}, with effect now; a skill counts as taught from "
            f"{lessons.ENOUGH_EXAMPLES} examples, or any words."
        )
    return lines


def _standing(scorer: Scorer, host: Host) -> _Outcome:
    waiting = waiting_skills(scorer, Trust(host))
    return _Outcome({"untaught": waiting.total}, [host.spelled(waiting.line)])


def _next_batch(scorer: Scorer, names: list[str], host: Host, project: bool) -> _Outcome:
    trust = Trust(host)
    waiting = waiting_skills(scorer, trust)
    if not names:
        _warn_held_back(waiting.held_back, host)
    run = next_run(scorer, trust, names)
    if not run.entries:
        return _Outcome({"untaught": 0, "skills": {}}, [waiting.line])
    batch = first_batch(run.entries, [*host.options, "--project"] if project else host.options)
    later = f", and {run.left_out:,} for another run" if run.left_out else ""
    heading = f"{count(len(run.entries), 'skill')} left to teach{later}."
    return _Outcome({"untaught": len(waiting.teachable), "skills": batch.skills}, [heading, batch.text])


def _warn_held_back(number: int, host: Host) -> None:
    if number:
        warn(f"held back {count(number, 'project skill')}: {host.root} is not trusted. See sm trust.")


def _export(name: str | None, library: Library, host: Host, project: bool) -> None:
    trust = Trust(host)
    entries = [library.require(name).entry] if name else library.entries()
    if name and not trust.may_show(entries[0]):
        raise held_back_error(entries[0].name)
    source = read_team(host, host.walk()).lessons if project else {entry.name: entry.lesson for entry in entries}
    taught = [entry for entry in entries if any(source.get(entry.name, UNTAUGHT))]
    shown = list(filter(trust.may_show, taught))
    _warn_held_back(len(taught) - len(shown), host)
    print(json.dumps({entry.name: lessons.as_json(source[entry.name]) for entry in shown}, indent=1))


def _typed_lesson(messages: tuple[str, ...], near_miss: bool) -> Lesson:
    is_unquoted = all(len(message.split()) < 2 for message in messages)
    texts = [" ".join(messages)] if is_unquoted else list(messages)
    lesson = lessons.lesson_from({"near_misses" if near_miss else "examples": texts}, "MESSAGE")
    if not any(lesson):
        raise UserError("The message is empty, so there is nothing to teach.")
    return lesson


def _imported(file: BinaryIO, library: Library, skip_unknown: bool) -> lessons.Changes:
    """One change for each skill, under however many of its names the file has it."""
    found: dict[str, tuple[Entry, Lesson]] = {}
    try:
        for name, given in documents.parse_object(file.read(documents.LARGEST_FILE + 1), file.name).items():
            lesson = lessons.lesson_from(given, f'{file.name}, entry "{name}"')
            if not any(lesson):
                raise UserError(f'{file.name}, entry "{name}" has no examples, no words and no near misses')
            if not skip_unknown or library.find(name):
                entry = teachable_entry(library, name)
                _, earlier = found.get(entry.name, (entry, UNTAUGHT))
                found[entry.name] = entry, lessons.merged(earlier, lesson)
    except UserError as error:
        raise UserError(f"{error}\nNothing was changed.") from error
    return list(found.values())
