from tests.sandbox import ASK_CHANGELOG


def test_a_task_is_routed_and_chat_is_not(box):
    box.two_skills().init()

    reply = box.say(ASK_CHANGELOG)

    assert reply.notice == "Using skill: changelog"
    assert '"changelog"' in reply.note
    assert box.say("thanks, that looks great").raw == {}
    assert box.log() == ""
