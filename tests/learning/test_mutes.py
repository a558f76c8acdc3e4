"""`sm mute` and `sm unmute`."""

import json
from fnmatch import fnmatchcase

from router.learning.history import matches
from tests.sandbox import ASK_CHANGELOG, ASK_SQL, SQL_TUNING


def test_several_names_are_muted_together_or_not_at_all(box):
    box.two_skills().init()
    assert "Did you mean sql-tuning" in box.sm("mute", "changelog", "sql-tunign", status=1).stderr
    assert box.sm("mute").stdout == "Nothing is muted.\n"

    box.sm("mute", "Changelog,", "sql-tuning")

    assert box.say(ASK_CHANGELOG).skill is box.say(ASK_SQL).skill is None
    stored = json.loads((box.data / "history.json").read_bytes())
    assert (stored["format"], stored["muted"]) == (1, ["changelog", "sql-tuning"])
    box.sm("unmute", "*")
    assert box.say(ASK_SQL).skill == "sql-tuning"


def test_a_pattern_covers_a_skill_that_is_installed_later(box):
    assert "no skill yet" in box.sm("mute", "sql-*").stdout
    box.skill("sql-tuning", SQL_TUNING)

    assert "/sm unmute sql-* undoes that" in box.sm("match", ASK_SQL).stdout
    assert box.sm("mute").stdout == "sql-*: 1 skill now (sql-tuning)\n"
    assert box.sm("unmute", "sql-tuning").stdout == "Still muted: sql-tuning. /sm unmute sql-* undoes that.\n"
    box.sm("unmute", "sql-*")
    assert box.match(ASK_SQL)["skill"] == "sql-tuning"


def test_the_short_cut_for_patterns_agrees_with_fnmatch():
    for pattern in ("*", "**", "pay*", "*fund", "*:*", "pay", "p*d", "pa?", "[pq]ay*", "*x*", "[", "*pay"):
        for name in ("pay", "pay:refund", "repay", "x", "["):
            assert matches(name.upper(), pattern) == fnmatchcase(name, pattern), (name, pattern)
