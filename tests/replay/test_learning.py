"""`sm replay --learn`."""

import json
import time

from router.learning.learnt import CORRECTION_VOTES, TERMS_AFTER_A_CUT
from router.learning.past_uses import PastLearnt, PastUse
from tests.records import called, said
from tests.replay.past import UNLIKE, conversation, replay, stored
from tests.sandbox import write

CALL = called("Skill", skill="changelog")


def test_what_is_learnt_routes_is_hashed_and_counts_once(box):
    box.two_skills()
    for _ in range(3):
        conversation(box, said(UNLIKE), CALL, said("why is the zeppelin hangar on the left now?"))
    assert box.match(UNLIKE)["skill"] is None

    first = replay(box, "--learn")["learnt"]
    once = stored(box)
    second = replay(box, "--learn")["learnt"]

    assert first == {"invocations": 3, "backgrounds": 1, "last_uses": 1}
    assert second == {"invocations": 0, "backgrounds": 0, "last_uses": 0}
    assert stored(box) == once
    assert box.match(UNLIKE)["skill"] == "changelog"
    assert list(json.loads(once[box.data / "history.json"])["last_used"]) == ["changelog"]
    assert not [path for path, content in once.items() if b"zeppelin" in content and "index" not in str(path)]


def test_it_overrides_no_correction_and_learns_nothing_stale(box):
    box.two_skills().init()
    box.say(UNLIKE, "one")
    box.say("/sm wrong sql-tuning", "one")
    [file] = (box.data / "learnt").iterdir()
    corrected = file.read_bytes()
    conversation(box, said(UNLIKE), CALL)
    conversation(box, said("summarise the quarterly walrus census for the board"), CALL, days_ago=100)

    assert replay(box, "--learn")["learnt"]["invocations"] == 0
    assert file.read_bytes() == corrected


def test_it_stores_nothing_where_learning_is_off(box):
    box.two_skills()
    write(box.data / "config.yaml", "learn: false\n")
    conversation(box, said(UNLIKE), CALL)
    box.match("build the index")
    before = stored(box)

    assert "Learning is off" in box.sm("replay", "--learn", status=1).stderr
    assert stored(box) == before


def test_votes_against_stay_however_much_is_learnt():
    learnt = PastLearnt("key", "project")
    learnt.learn(learnt.hashed(["shared"]), "changelog", -CORRECTION_VOTES)
    terms = [learnt.hashed(["shared", *(f"{use}-{term}" for term in range(100))]) for use in range(60)]

    taken = learnt.take_uses([PastUse("changelog", int(time.time()), own, own[-1]) for own in terms])

    assert taken == (TERMS_AFTER_A_CUT - 1) // 100
    assert round(learnt.votes(["shared"])["changelog"]["shared"]) == -CORRECTION_VOTES
