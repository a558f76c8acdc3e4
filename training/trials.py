"""Runs labelled cases through the real scorer, in libraries of several sizes, and keeps the evidence."""

import random
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from router.catalog import UNTAUGHT, Entry
from router.catalog.skill import parse_skill
from router.index import open_index
from router.index.build.fitting import index_sections
from router.index.build.lexicon import write_lexicon
from router.index.build.profiling import profile_of
from router.index.build.tables import write_tables
from router.index.lexicon import open_lexicon
from router.index.library import Library
from router.index.profile import Profile
from router.index.view import View
from router.jobs import NO_JOBS, turns
from router.language.request import Request
from router.learning.memory import Memory
from router.lexicon.files import SHIPPED
from router.scoring.curves import Candidate
from router.scoring.decision import rule_against
from router.scoring.gate import OPEN_GATE
from router.scoring.match import Evidence
from router.scoring.message import phrasing_score
from router.scoring.query import Context
from router.scoring.scorer import Ranking, Scorer
from training.folds import FOLDS, Folds
from training.suites import Row, read_job_turns, read_skills, read_suites

QUIET = ("no_skill", "turn", "chat")
SMALL_LIBRARIES = ((3, 30), (12, 8))  # Skills in each, and how many such libraries per suite.
LARGE_LIBRARY = 3_000
BACKGROUND_TURNS = 60


@dataclass(frozen=True)
class Group:
    suite: str
    family: str
    setting: str  # "as given", "with context", "taught", "half taught", or the size of the library.
    fold: int


@dataclass
class Trial:
    group: Group
    case: Row
    scored: Ranking
    silenced: bool
    words: list[str]

    @property
    def candidates(self) -> list[Candidate]:
        return self.scored.candidates

    @property
    def of_message(self) -> Evidence:
        return self.scored.of_message

    def phrasing(self, weights: dict[str, float]) -> float:
        return phrasing_score(self.words[:100], weights)


class Workbench:
    """Every public skill, profiled on demand, and libraries made of them."""

    def __init__(self, folder: Path) -> None:
        rows = read_skills(folder)
        self.skills = {(row["pack"], row["name"]): parse_skill(row["text"]) for row in rows}
        with tempfile.TemporaryDirectory() as scratch:
            write_lexicon(f"{scratch}/lexicon", sorted(map(str, Path(SHIPPED).glob("*.ini"))))
            self.lexicon = open_lexicon(f"{scratch}/lexicon")
        self.pool = [self.profile(row["pack"], row["name"]) for row in rows]

    def profile(self, pack: str, name: str, taught: Row | None = None) -> Profile:
        lesson = (tuple(taught["examples"]), tuple(taught["words"]), ()) if taught else UNTAUGHT
        return profile_of(Entry(name, "user", "", False, lesson, ()), self.skills[pack, name], self.lexicon)

    def scorer(self, profiles: list[Profile]) -> Scorer:
        with tempfile.TemporaryDirectory() as scratch:
            write_tables(f"{scratch}/index", index_sections(sorted(profiles, key=lambda profile: profile.name)))
            return Scorer(Library(open_index([f"{scratch}/index"]), self.lexicon, View()), OPEN_GATE, Memory())


def suite_trials(folder: Path, bench: Workbench, folds: Folds) -> list[Trial]:
    suites, trials = read_suites(folder), []
    turns.classifier = folds.of_suites
    talk, chance = [turn for turn in read_job_turns(folder) if turn["jobs"][0] in NO_JOBS], random.Random(0)
    for number, (name, suite) in enumerate(suites.items()):
        others = [other for other in suites.values() if other is not suite and other["family"] != "check"]
        elsewhere = [{**c, "kind": "no_skill"} for other in others for c in other["cases"] if c["kind"] == "wanted"]
        for setting, held, asked in _settings(suite, bench, elsewhere, random.Random(name)):
            scorer, group = bench.scorer(held), Group(name, suite["family"], setting, number % FOLDS)
            # Otherwise only real turns would have a background, and it would count against any task in a project.
            for turn in chance.sample(talk, BACKGROUND_TURNS) if setting == "with context" else ():
                add_to_background(trial_of(group, turn, scorer), scorer)
            trials += [trial_of(group, case, scorer) for case in asked]
    return trials


def trial_of(group: Group, case: Row, scorer: Scorer) -> Trial:
    """A case with a "disguise" is read as its message by the job model, and as the disguise by the rest."""
    message = turns.read_message(Request(case["message"]), case.get("reply", ""))
    request = Request(case.get("disguise") or case["message"])
    context = Context(case.get("recent_files"), case.get("recent_messages"))
    ranking = scorer.rank(turns.Message(request, message.jobs), context)
    is_silenced = bool(rule_against(message, scorer.library))
    return Trial(group, case, ranking, is_silenced, request.words)


def add_to_background(trial: Trial, scorer: Scorer) -> None:
    if trial.candidates and not trial.silenced:
        scorer.add_to_background(trial.scored)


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
