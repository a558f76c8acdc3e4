"""Mutes by name and by pattern: the user's in history.json, and the team's in .skill-matcher/muted.txt."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Protocol

from router.catalog import is_plain_name, shown_name
from router.errors import UserError
from router.hosts.host import Host
from router.learning import team_files
from router.learning.history import History, Muted, is_pattern, matches
from router.learning.team_files import TeamFile, team_folder
from router.storage.documents import data_lock
from router.system.paths import joinpath
from router.text import count, quoted

FILE = "muted.txt"
LONGEST_MUTE = 200
MOST_PATTERNS = 200
MOST_SHOWN = 8
_WILDCARDS = str.maketrans("*?[]!", "aaaaa")


class Named(Protocol):
    name: str


class Skills(Protocol):
    """What is needed of a Library."""

    def names(self) -> list[str]: ...

    def require(self, name: str) -> Named: ...


@dataclass
class MuteChange:
    lines: list[str]  # To show.
    added: list[str]
    removed: list[str]


def change_mutes(host: Host, skills: Skills, typed: list[str], muted: bool, project: bool = False) -> MuteChange:
    """Mutes or unmutes names and patterns. Raises UserError, with nothing changed, if one of them is neither."""
    if project:
        team_files.require_team_folder(host)
    names = skills.names()
    before = read_mutes(host, names, project)
    meant = list(dict.fromkeys(_meant(word, skills, before) for word in split_names(typed, names)))
    if not meant:
        raise UserError("Name a skill, or a pattern such as payments:*")
    if muted:
        added = [mute for mute in meant if mute not in before]
        apply_mutes(host, names, added, [], project)
        change = MuteChange([_muted_line(mute, names, project) for mute in meant], added, [])
    else:
        removed = sorted(mute for mute in before if Muted(meant).cause(mute))
        apply_mutes(host, names, [], removed, project)
        change = MuteChange(_unmuted_lines(host, meant, removed, names), [], removed)
    if project and (change.added or change.removed):
        change.lines.append(team_files.where_written(host))
    return change


def apply_mutes(host: Host, names: list[str], add: list[str], remove: list[str], project: bool) -> None:
    """With a change's `removed` and `added`, in that order, this undoes it."""
    if sum(map(is_pattern, read_mutes(host, names, project).union(add))) > MOST_PATTERNS and add:
        raise UserError(f"At most {MOST_PATTERNS} patterns can be muted. Nothing was changed.")
    if not project:
        History().change_mutes(add, remove)
        return
    with data_lock():
        file = read_team_mutes(host, names)
        team_files.write_team_files(host, [(file, {*file.items.values(), *add}.difference(remove))])


def read_mutes(host: Host, names: list[str], project: bool) -> set[str]:
    if project:
        return set(read_team_mutes(host, names).items.values()) if team_folder(host) else set()
    history = History()
    history.read()
    return history.muted


def read_team_mutes(host: Host, names: list[str]) -> TeamFile:
    """Whether or not the project is trusted. A colleague may have skills that are not among `names`."""
    spellings = {name.lower(): name for name in names} | {name: name for name in names}
    patterns = set()

    def parse(line: str) -> str:
        if known := spellings.get(line) or spellings.get(line.lower()):
            return known
        if not is_well_formed(line):
            raise ValueError("expected one skill's name, or one pattern such as payments:*")
        if is_pattern(line):
            patterns.add(line)
            if len(patterns) > MOST_PATTERNS:
                raise ValueError(f"there are more than {MOST_PATTERNS} patterns")
        return line

    return team_files.read_team_file(host, joinpath(team_folder(host), FILE), parse)


def is_well_formed(mute: str) -> bool:
    """Made only of what plain names and wildcards are made of."""
    characters = set(mute.translate(_WILDCARDS))
    return 0 < len(mute) <= LONGEST_MUTE and all(map(is_plain_name, characters))


def split_names(typed: list[str], names: Collection[str]) -> list[str]:
    """People part names with commas as well as spaces."""
    found = []
    for word in typed:
        if word in names:
            found.append(word)
        else:
            found += filter(None, map(str.strip, word.split(",")))
    return found


def _meant(word: str, skills: Skills, stored: set[str]) -> str:
    if word in stored:  # A skill that has since been removed can still be unmuted.
        return word
    if is_pattern(word) and is_well_formed(word):
        return word.lower()
    try:
        return skills.require(word).name
    except UserError as error:
        raise UserError(f"{error} Nothing was changed.") from error


def shown_mute(mute: str) -> str:
    return mute if is_well_formed(mute) else quoted(mute, LONGEST_MUTE)


def _listed(names: Iterable[str]) -> str:
    shown = list(map(shown_name, names))
    if len(shown) > MOST_SHOWN:
        return f"{', '.join(shown[:MOST_SHOWN])} and {len(shown) - MOST_SHOWN:,} more"
    return ", ".join(shown)


def _coverage(pattern: str, names: list[str]) -> str:
    covered = [name for name in names if matches(name, pattern)]
    return f"{count(len(covered), 'skill')} now ({_listed(covered)})" if covered else "no skill yet"


def _muted_line(mute: str, names: list[str], project: bool) -> str:
    shown = shown_mute(mute)
    undo = f"/sm unmute {'--project ' if project else ''}{shown} undoes this."
    if is_pattern(mute):
        return f"{shown} is muted: it covers {_coverage(mute, names)}, and any installed later. {undo}"
    return f"{shown} is muted: the router will not name it. {undo}"


def _unmuted_lines(host: Host, meant: list[str], removed: list[str], names: list[str]) -> list[str]:
    """Says so where a pattern, or the other list, still covers what was meant."""
    remaining = {"": Muted(read_mutes(host, names, project=False))}
    if team_folder(host) and team_files.is_trusted(host):
        remaining["--project "] = Muted(read_mutes(host, names, project=True))
    lines = []
    for mute in meant:
        covered = [name for name in names if Muted([mute]).cause(name)]
        if obstacles := _obstacles(covered, remaining):
            lines += obstacles
        elif any(map(Muted([mute]).cause, removed)):
            lines.append(f"{shown_mute(mute)} is no longer muted.")
        else:
            lines.append(f"{shown_mute(mute)} was not muted.")
    return lines


def _obstacles(names: list[str], remaining: dict[str, Muted]) -> list[str]:
    """`remaining` is by the option that changes each list."""
    by_remedy: dict[str, list[str]] = {}
    for option, muted in remaining.items():
        for name in filter(muted.cause, names):
            by_remedy.setdefault(f"/sm unmute {option}{shown_mute(muted.cause(name))}", []).append(name)
    return [f"Still muted: {_listed(held)}. {remedy} undoes that." for remedy, held in by_remedy.items()]


def mute_lines(own: Iterable[str], teams: Iterable[str], names: list[str]) -> list[str]:
    """The list of what is muted."""
    lines = []
    for mutes, whose in ((own, ""), (teams, " (project)")):
        for mute in sorted(mutes):
            covers = f": {_coverage(mute, names)}" if is_pattern(mute) else ""
            lines.append(f"{shown_mute(mute)}{whose}{covers}")
    return lines or ["Nothing is muted."]
