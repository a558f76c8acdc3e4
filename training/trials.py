"""Runs labelled cases through the real scorer, in libraries of several sizes, and keeps the evidence."""

import random
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from router.catalog.entry import UNTAUGHT, Entry
from router.catalog.skill import parse_skill
from router.index.fitting import index_sections
from router.index.library import Library
from router.index.profile import Profile
from router.index.profiling import profile_of
from router.index.store import Index
from router.index.view import View
from router.language import spelling
from router.language.request import Request
from router.lexicon.files import SHIPPED
from router.lexicon.fitting import write_lexicon
from router.lexicon.store import Lexicon
from router.scoring.curves import Candidate, measure
from router.scoring.decision import rule_against
from router.scoring.manner import manner_evidence
from router.scoring.match import Evidence
from router.scoring.query import Context, Query
from router.table_writing import write_tables
from training.suites import Row, read_skills, read_suites

QUIET = ("no_skill", "turn", "chat")
SMALL_LIBRARIES = ((3, 30), (12, 8))  # Skills in each, and how many such libraries per suite.
LARGE_LIBRARY = 3_000


@dataclass
class Trial:
    suite: str
    family: str
    setting: str  # "as given", "with context", "taught", "half taught", or the size of the library.
    case: Row
    candidates: list[Candidate]
    manner: Evidence
    silenced: bool


class Workbench:
    """Every public skill, profiled on demand, and libraries made of them."""

    def __init__(self, folder: Path, with_lexicon: bool = True) -> None:
        rows = read_skills(folder)
        self.skills = {(row["pack"], row["name"]): parse_skill(row["text"]) for row in rows}
        with tempfile.TemporaryDirectory() as scratch:
            write_lexicon(f"{scratch}/lexicon", sorted(map(str, Path(SHIPPED).glob("*.ini"))))
            self.lexicon = Lexicon(f"{scratch}/lexicon" if with_lexicon else "")
        self.pool = [self.profile(row["pack"], row["name"]) for row in rows]

    def profile(self, pack: str, name: str, taught: Row | None = None) -> Profile:
        lesson = (tuple(taught["examples"]), tuple(taught["words"])) if taught else UNTAUGHT
        return profile_of(Entry(name, "user", "", False, lesson, ()), self.skills[pack, name], self.lexicon)

    def library(self, profiles: list[Profile]) -> Library:
        with tempfile.TemporaryDirectory() as scratch:
            write_tables(f"{scratch}/index", index_sections(sorted(profiles, key=lambda profile: profile.name)))
            return Library(Index(f"{scratch}/index"), self.lexicon, View())


def run_trials(folder: Path, without: str = "") -> list[Trial]:
    """`without` names a source of evidence to leave out, to see what it adds."""
    bench, suites = Workbench(folder, without != "lexicon"), read_suites(folder)
    if without == "typos":
        spelling.MOST_TYPOS = 0
    trials = []
    for name, suite in suites.items():
        others = [other for other in suites.values() if other is not suite and other["family"] != "check"]
        elsewhere = [{**c, "kind": "no_skill"} for other in others for c in other["cases"] if c["kind"] == "wanted"]
        for setting, held, asked in _settings(suite, bench, elsewhere, random.Random(name)):
            library = bench.library(held)
            if without == "context":
                asked = [{**case, "recent_files": [], "recent_messages": []} for case in asked]
            trials += [trial_of(name, suite["family"], setting, case, library) for case in asked]
    return trials


def trial_of(suite: str, family: str, setting: str, case: Row, library: Library) -> Trial:
    request = Request(case["message"])
    query = Query(request, Context(case.get("recent_files"), case.get("recent_messages")), library)
    candidates = measure(query, library)
    manner = manner_evidence(request, query, candidates, library.size)
    return Trial(suite, family, setting, case, candidates, manner, bool(rule_against(request, library)))


def _settings(
    suite: Row, bench: Workbench, elsewhere: list[Row], chance: random.Random
) -> Iterator[tuple[str, list[Profile], list[Row]]]:
    skills = [bench.profile(pack, name) for pack, name in suite["skills"]]
    cases = [case for case in suite["cases"] if case["kind"] != "near_miss"]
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
    # Public skills overlap. A filler that does the same work as one of the suite's would be marked wrong.
    taken = {concept for skill in skills for concept in _main_concepts(skill)}
    fillers = [skill for skill in bench.pool if taken.isdisjoint(_main_concepts(skill))]
    fillers = chance.sample(fillers, min(len(fillers), LARGE_LIBRARY - len(skills)))
    by_name = {skill.name: skill for skill in (*fillers, *skills)}
    yield str(LARGE_LIBRARY), list(by_name.values()), some
    if "taught" in suite:
        taught = [bench.profile(pack, name, suite["taught"].get(name)) for pack, name in suite["skills"]]
        yield "taught", taught, cases
        for half in (0, 1):
            names = {skill.name for skill in taught[half::2]}
            marked = [{**case, "taught": sorted(names)} for case in cases]
            yield "half taught", taught[half::2] + skills[1 - half :: 2], marked


def _main_concepts(skill: Profile) -> list[int]:
    return sorted(skill.concepts, key=skill.concepts.__getitem__)[-1:]


def _with_context(case: Row, wanted: list[Row], chance: random.Random) -> Row:
    """The case after an earlier task: for the same skill half of the time, else a change of subject."""
    same = [other for other in wanted if other is not case and other["expect"] == case["expect"]]
    earlier = chance.choice(same if same and chance.random() < 0.5 else wanted)["message"]
    return {**case, "recent_messages": [earlier], "recent_files": Request(earlier).files}
