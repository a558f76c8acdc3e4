"""Runs real conversations through the scorer, turn by turn, with the context and background that the hook has."""

import codecs
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from router.catalog import UNTAUGHT, Entry
from router.catalog.skill import parse_skill
from router.index.build.profiling import profile_of
from router.jobs import turns
from router.scoring.scorer import Scorer
from router.session.transcript import RECENT_TURNS
from training.folds import Folds
from training.suites import Row, read_conversations, read_job_turns
from training.trials import Group, Trial, Workbench, add_to_background, trial_of


def conversation_trials(folder: Path, bench: Workbench, folds: Folds) -> list[Trial]:
    real = read_conversations(folder)
    suites = [(name, "real", suite) for name, suite in real.items()]
    suites += [(f"needs-{number}", "needs", suite) for number, suite in enumerate(_labelled_needs(folder, real))]
    trials = []
    for name, family, suite in suites:
        group = Group(name, family, "as given", folds.of_source[suite["source"]])
        turns.classifier, scorer = folds.classifiers[group.fold], _scorer(suite, bench)
        for conversation in suite["conversations"]:
            for case in _with_context(conversation):
                trials.append(trial := trial_of(group, case, scorer))
                add_to_background(trial, scorer)
                if family == "real" and case["message"].isascii():
                    trials.append(trial_of(replace(group, family="disguised"), _disguised(case), scorer))
    return trials


def _disguised(case: Row) -> Row:
    """As if in a language that the job model knows and the skills do not. Few real turns are."""
    messages = [codecs.encode(message, "rot13") for message in case["recent_messages"]]
    return case | {"disguise": codecs.encode(case["message"], "rot13"), "recent_messages": messages}


def _labelled_needs(folder: Path, real: dict[str, Row]) -> Iterator[Row]:
    """The turns that came with jobs only, as suites, by the labels in needs.jsonl."""
    job_turns, texts = read_job_turns(folder), {suite["source"]: suite["texts"] for suite in real.values()}
    for labels in map(json.loads, Path(__file__).with_name("needs.jsonl").read_bytes().splitlines()):
        conversations: list[list[Row]] = []
        for line in range(labels["first"], labels["last"] + 1):
            turn, expect = job_turns[line - 1], labels["wanted"].get(str(line), [])
            if turn["source"] != labels["source"]:
                continue
            if turn["opening"] or not conversations:
                conversations.append([])
            kind = "wanted" if expect else "unclear" if line in labels["unclear"] else "turn"
            conversations[-1].append(turn | {"kind": kind, "expect": expect})
        yield labels | {"texts": texts.get(labels["source"], {}), "conversations": conversations}


def _scorer(suite: Row, bench: Workbench) -> Scorer:
    profiles = []
    for pack, name in suite["skills"]:
        entry = Entry(name, "project" if pack == suite["source"] else "user", "", False, UNTAUGHT, ())
        skill = bench.skills.get((pack, name)) or parse_skill(suite["texts"][name])
        profiles.append(profile_of(entry, skill, bench.lexicon))
    return bench.scorer(profiles)


def _with_context(conversation: list[Row]) -> Iterator[Row]:
    touched: dict[str, int] = {}
    for number, turn in enumerate(conversation):
        for path in turn.get("recent_files", []):
            touched.setdefault(path, number)
        files = [path for path, first in touched.items() if first > number - RECENT_TURNS]
        messages = [earlier["message"] for earlier in conversation[:number]]
        yield turn | {"recent_files": files, "recent_messages": messages[-RECENT_TURNS:]}
