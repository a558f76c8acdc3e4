"""Which skills to teach next: those that were asked for, or those that would gain most."""

import time
from collections import Counter
from dataclasses import dataclass

from router.catalog import Entry
from router.catalog.names import held_back_error
from router.doctor.descriptions import collisions, is_vague
from router.errors import UserError
from router.hosts.trust import Trust
from router.index.library import Library
from router.learning import lessons
from router.learning.history import is_pattern, matches
from router.learning.mutes import is_well_formed, split_names
from router.learning.stats import read_events
from router.scoring.scorer import Scorer

# How many skills one `/sm teach` takes: by itself, and when they are named.
MOST_CHOSEN, MOST_NAMED = 20, 50
RECENT_SECONDS = 90 * 86_400
# What an event says that a skill would gain. One that was "called" was invoked without the router's naming it.
GAINS = {"right": 5, "wrong": 5, "called": 3, "declined": 2, "forced": 1, "followed": 0.1}
# So that a skill in daily use does not outweigh every correction.
MOST_EVENTS_OF_A_KIND = 5
WEAK_DESCRIPTION = 1.5
# Comparing descriptions takes time, and the hook has little.
MOST_COMPARED = 1_000


@dataclass
class Waiting:
    """The untaught skills."""

    teachable: list[Entry]
    muted: int
    held_back: int

    @property
    def total(self) -> int:
        return len(self.teachable) + self.muted + self.held_back

    @property
    def line(self) -> str:
        return lessons.untaught_line(self.total, self.muted + self.held_back)


@dataclass
class Run:
    entries: list[Entry]
    left_out: int  # For a later run.


def waiting_skills(scorer: Scorer, trust: Trust) -> Waiting:
    untaught = lessons.untaught(scorer.library.entries())
    unmuted = [entry for entry in untaught if not scorer.gate.is_muted(entry.name)]
    teachable = list(filter(trust.may_show, unmuted))
    return Waiting(teachable, muted=len(untaught) - len(unmuted), held_back=len(unmuted) - len(teachable))


def next_run(scorer: Scorer, trust: Trust, typed: list[str]) -> Run:
    """Raises UserError for a name or a pattern that stands for nothing that can be taught."""
    if typed:
        entries = _named(scorer, trust, typed)
        most = MOST_NAMED
    else:
        entries = _by_gain(scorer, waiting_skills(scorer, trust).teachable)
        most = MOST_CHOSEN
    return Run(entries[:most], len(entries[most:]))


def teachable_entry(library: Library, name: str) -> Entry:
    entry = library.require(name).entry
    if not entry.path:
        raise UserError(f"{entry.name} is known only from the host's listing, and cannot be taught.")
    return entry


def _named(scorer: Scorer, trust: Trust, typed: list[str]) -> list[Entry]:
    """The untaught come first, so that asking again goes on where a long run stopped."""
    library = scorer.library
    found: list[Entry] = []
    for word in split_names(typed, set(library.names())):
        if is_pattern(word) and is_well_formed(word) and not library.find(word):
            found += _matching(scorer, trust, word)
            continue
        entry = teachable_entry(library, word)
        if not trust.may_show(entry):
            raise held_back_error(entry.name)
        found.append(entry)
    return sorted({entry.name: entry for entry in found}.values(), key=lessons.is_taught)


def _matching(scorer: Scorer, trust: Trust, pattern: str) -> list[Entry]:
    covered = [entry for entry in scorer.library.entries() if entry.path and matches(entry.name, pattern)]
    usable = [entry for entry in covered if not scorer.gate.is_muted(entry.name) and trust.may_show(entry)]
    if not usable:
        raise UserError(f"{pattern} matches {'only muted or held-back skills' if covered else 'no skill'}.")
    return sorted(usable, key=lambda entry: entry.name)


def _by_gain(scorer: Scorer, entries: list[Entry]) -> list[Entry]:
    gains = _gains_from_use()

    def order(entry: Entry) -> tuple[float, bool, str]:
        return -gains.get(entry.name, 0), entry.origin == "plugin", entry.name

    compared = [entry.name for entry in sorted(entries, key=order)[:MOST_COMPARED]]
    profiles = list(filter(None, map(scorer.library.find, compared)))
    weak = {profile.name for profile in profiles if is_vague(profile)}
    for own, rival in collisions(scorer, profiles):
        weak |= {own.name, rival.name}
    for name in weak:
        gains[name] = gains.get(name, 0) + WEAK_DESCRIPTION
    return sorted(entries, key=order)


def _gains_from_use() -> dict[str, float]:
    events = Counter((event, skill) for _, event, _, skill in read_events(time.time() - RECENT_SECONDS))
    gains: dict[str, float] = {}
    for (event, skill), times in events.items():
        gains[skill] = gains.get(skill, 0) + GAINS.get(event, 0) * min(times, MOST_EVENTS_OF_A_KIND)
    return gains
