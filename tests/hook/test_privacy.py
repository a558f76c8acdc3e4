"""What the hook shows of an untrusted project, and what it keeps of a message."""

from tests.portability import needs_posix
from tests.records import said
from tests.sandbox import ASK_CHANGELOG


def test_an_untrusted_projects_skill_is_named_without_any_of_its_text(box):
    box.skill("changelog", 'Use for "release notes and changelog hunter2".', root=box.project / ".claude/skills")
    box.init()

    def shown(session):
        reply = box.say(ASK_CHANGELOG, session)
        box.record(session, said(ASK_CHANGELOG))
        assert reply.skill == "changelog"
        return [reply.note, box.say("/sm why", session).answer, box.sm("match", ASK_CHANGELOG).stdout]

    assert not any("hunter2" in text for text in shown("before"))
    box.sm("trust")
    assert all("hunter2" in text for text in shown("after"))
    box.sm("trust", "--revoke")
    assert "hunter2" not in box.say("/sm why", "after").answer


def test_a_first_word_that_looks_like_a_command_is_not_stored(box):
    box.two_skills().init()
    box.say("/Zanzibarqux.xlsx will not open", "one")
    box.record("one", said("<command-name>/Quuxtown.csv</command-name>"))
    box.say(ASK_CHANGELOG, "one")

    stored = b"".join(path.read_bytes() for path in box.data.rglob("*") if path.is_file()).lower()

    assert b"zanzibarqux" not in stored
    assert b"quuxtown" not in stored


@needs_posix("ulimit")
def test_a_pause_that_cannot_be_saved_says_so(box):
    box.two_skills().init()
    command = box.hook_command()
    box.hook_command = lambda: f"trap '' XFSZ; ulimit -f 0; {command}"

    assert box.say("/sm pause", "one").answer.startswith("That failed")
