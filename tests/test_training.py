"""The measuring scripts need data that is not in the repository, so their parts are tried on a few cases."""

from router.hosts.roots import Roots
from router.index.build.builder import build_in_memory
from router.learning.memory import Memory
from training.stream import later_error


def test_the_stream_learns_from_a_miss(box, monkeypatch):
    monkeypatch.setenv("SM_HOME", str(box.data))
    library = build_in_memory(Roots([str(box.two_skills().config / "skills")]))
    cases = [
        {"message": "polish the zeppelin lanterns for the regatta", "expect": ["changelog"]},
        {"message": "thanks!", "expect": []},
    ] * 4

    assert [later_error(cases, library, memory) for memory in (Memory(), Memory("key", "project"))] == [50, 0]
