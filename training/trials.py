"""Runs labelled cases through the real scorer, in libraries of several sizes, and keeps the evidence."""

import random
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from router.catalog.entry import Entry
from router.catalog.skill import parse_skill
from router.index.fitting import write_index
from router.index.library import Library
from router.index.profile import Profile
from router.index.profiling import profile_of
from router.index.store import Index
from router.language.request import Request
from router.scoring.curves import Candidate, measure
from router.scoring.decision import rule_against
from router.scoring.match import Evidence
from router.scoring.query import Context
from training.suites import Row, read_skills, read_suites

QUIET = ("no_skill", "turn", "chat")
SMALL_LIBRARIES = ((3, 30), (12, 8))  # Skills in each, and how many such libraries per suite.
LARGE_LIBRARY = 3_000


@dataclass
class Trial:
    suite: str
    family: str
    setting: str  # "as given", "with context", or the size of the library.
    case: Row
    candidates: list[Candidate]
    manner: Evidence
    silenced: bool


def run_trials(folder: Path) -> list[Trial]:
    rows = read_skills(folder)
    profiles = {
        (row["pack"], row["name"]): profile_of(Entry(row["name"], "user", "", False, ()), parse_skill(row["text"]))
        for row in rows
    }
    pool = [profiles[row["pack"], row["name"]] for row in rows if row["role"] != "eval"]
    trials = []
    suites = read_suites(folder)
    for name, suite in suites.items():
        elsewhere = [
            {**case, "kind": "no_skill"}
            for other in suites.values()
            for case in other["cases"]
            if other is not suite and case["kind"] == "wanted"
        ]
        skills = [profiles[pack, skill] for pack, skill in suite["skills"]]
        cases = [case for case in suite["cases"] if case["kind"] != "near_miss"]
        for setting, held, asked in _settings(skills, cases, elsewhere, pool, random.Random(name)):
            library = _library(held)
            for case in asked:
                request = Request(case["message"])
                context = Context(case.get("recent_files"), case.get("recent_messages"))
                candidates, manner = measure(request, context, library)
                silenced = bool(rule_against(request, library))
                trials.append(Trial(name, suite["family"], setting, case, candidates, manner, silenced))
    return trials


def _settings(
    skills: list[Profile], cases: list[Row], elsewhere: list[Row], pool: list[Profile], chance: random.Random
) -> Iterator[tuple[str, list[Profile], list[Row]]]:
    wanted = [case for case in cases if case["kind"] == "wanted"]
    quiet = [case for case in cases if case["kind"] in QUIET]
    yield "as given", skills, cases
    some = chance.sample(wanted, min(80, len(wanted))) + chance.sample(quiet, min(80, len(quiet)))
    yield "with context", skills, [_with_context(case, wanted, chance) for case in some]
    for size, count in SMALL_LIBRARIES:
        for _ in range(count):
            target = chance.choice(wanted)["expect"][0]
            held = [skill for skill in skills if skill.name == target]
            held += chance.sample([skill for skill in skills if skill.name != target], size - 1)
            names = {skill.name for skill in held}
            served = [case for case in wanted if names & set(case["expect"])]
            # With few skills, most tasks have none: the other suites' tasks stand for those.
            asked = [chance.sample(group, min(size, len(group))) for group in (served, quiet, elsewhere)]
            yield str(size), held, [case for group in asked for case in group]
    by_name = {skill.name: skill for skill in (*chance.sample(pool, LARGE_LIBRARY - len(skills)), *skills)}
    yield str(LARGE_LIBRARY), list(by_name.values()), some


def _with_context(case: Row, wanted: list[Row], chance: random.Random) -> Row:
    """The case after an earlier task: for the same skill half of the time, else a change of subject."""
    same = [other for other in wanted if other is not case and other["expect"] == case["expect"]]
    earlier = chance.choice(same if same and chance.random() < 0.5 else wanted)["message"]
    return {**case, "recent_messages": [earlier], "recent_files": Request(earlier).files}


def _library(profiles: list[Profile]) -> Library:
    with tempfile.TemporaryDirectory() as scratch:
        write_index(f"{scratch}/index", sorted(profiles, key=lambda profile: profile.name))
        return Library(Index(f"{scratch}/index"))
