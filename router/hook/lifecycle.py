"""The events between messages: a conversation starts, or the model loads a skill."""

from router.errors import UserError
from router.hook.replies import Reply
from router.hook.routing import Prompt
from router.hook.verdicts import note_invocation, open_turn
from router.hosts import block
from router.hosts.host import Event
from router.index.view import has_abandoned_views
from router.learning.learnt import expire_learnt
from router.learning.memory import expire_backgrounds
from router.session.conversation import expire_conversations
from router.storage.log import log_failure
from router.system.spawn import start_builder


def on_start(event: Event, prompt: Prompt) -> Reply:
    host = prompt.host
    turn = open_turn(prompt)  # Starts a builder if need be.
    if event.get("source") in ("compact", "clear"):
        prompt.conversation.notes.forget_loaded()
    try:
        expire_conversations()
        expire_backgrounds()
        expire_learnt()
        turn.scorer.memory.learnt.drop_old_terms()
    except (UserError, OSError) as error:
        log_failure(error)
    if has_abandoned_views():
        start_builder(host.arguments)
    if not prompt.discovers or not turn.is_attended or not block.is_on(host):
        return Reply()
    from router.registry.find.protocol import standing_protocol  # Discovery is off unless it was asked for.

    return Reply(note=standing_protocol(host.options) + host.about_commands)


def on_invocation(event: Event, prompt: Prompt) -> Reply:
    """The transcript shows invocations too, but only a later message would read it."""
    turn = open_turn(prompt)
    is_same_turn = prompt.conversation.status.answered[0] == event.get("prompt_id")
    answers_last_request = is_same_turn or (turn.follows_last_request and block.is_on(prompt.host))
    note_invocation(turn, prompt.host.skill_invoked(event), answers_last_request)
    return Reply()
