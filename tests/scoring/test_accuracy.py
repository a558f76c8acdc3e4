"""Whole conversations through the installed hook. No fit has seen them.

Each floor is a few points under what the shipped weights score, so that a refit passes and a regression does not.
"""

import json
from pathlib import Path
from statistics import mean

from tests.records import called, replied, said
from tests.sandbox import Sandbox

PROJECTS = sorted(Path(__file__).with_name("conversations").glob("*.json"))


def play(box, project):
    """Yields what each turn wants, what was named, and what had been loaded. The model follows every note."""
    for name, description in project["skills"].items():
        box.skill(name, json.dumps(description))
    box.init()
    for number, conversation in enumerate(project["conversations"]):
        session, loaded = f"conversation-{number}", set()
        for turn in conversation:
            box.record(session, *(called("Read", file_path=path) for path in turn["files"]), replied(turn["reply"]))
            named = box.say(turn["message"], session).skills
            yield set(turn["expect"]), named, set(loaded)
            box.record(session, said(turn["message"]), *(called("Skill", skill=name) for name in named[:1]))
            loaded.update(named[:1])


def test_accuracy_on_conversations(tmp_path_factory):
    turns = []
    for path in PROJECTS:
        turns += play(Sandbox(tmp_path_factory.mktemp("home")), json.loads(path.read_bytes()))

    precision = mean(named[0] in wanted for wanted, named, _ in turns if named)
    hit = mean(bool(wanted & {*named, *loaded}) for wanted, named, loaded in turns if wanted)
    false = mean(bool(named) for wanted, named, _ in turns if not wanted)

    print(f"precision {precision:.1%}, hit {hit:.1%}, false {false:.1%}")
    assert precision >= 0.76
    assert hit >= 0.68
    assert false <= 0.05
