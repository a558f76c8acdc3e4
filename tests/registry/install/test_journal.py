"""The log, in a file that may hold other people's lines too."""

from router.registry import journal
from router.registry.policy import read_policy
from tests.registry.world import policy
from tests.sandbox import write


def test_erasing_takes_our_lines_and_no_others(box, monkeypatch):
    monkeypatch.setenv("SM_HOME", str(box.data))
    journal.record(read_policy(), "find", phrase="helm chart")
    assert [entry["phrase"] for entry in journal.entries(read_policy())] == ["helm chart"]
    journal.erase(read_policy())
    assert not (box.data / "log.jsonl").exists()

    theirs = b'caf\xe9\r\n{"format": 1, "event": "deploy"}\nno line break'
    shared = write(box.home / "shared.log", theirs)
    policy(box, f"log: {{path: {shared}}}")
    journal.record(read_policy(), "find", phrase="helm chart")
    assert len(journal.entries(read_policy())) == 1
    journal.erase(read_policy())
    assert shared.read_bytes() == theirs + b"\n"
