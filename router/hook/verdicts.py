"""Follows a note until the model has judged it, and learns from the notes that it declines."""

from router.errors import UserError
from router.hook.turn import Turn
from router.scoring.decision import Decision
from router.storage.log import log_failure


def leave_out_loaded(turn: Turn, decision: Decision) -> None:
    if decision.picks and turn.is_loaded(decision.picks[0].profile):
        turn.conversation.last_reason += ", but it is already loaded"
        decision.rivals = []
    decision.picks = [pick for pick in decision.picks if not turn.is_loaded(pick.profile)]
    decision.rivals = [rival for rival in decision.rivals if not turn.is_loaded(rival.profile)]


def await_verdict(turn: Turn, decision: Decision) -> None:
    conversation, names = turn.conversation, [named.name for named in decision.picks + decision.rivals]
    conversation.awaited = names + conversation.awaited
    conversation.awaited_terms = conversation.pending_terms
    conversation.awaited_since, conversation.is_note_answered = conversation.turn, False
    conversation.suggested = list(dict.fromkeys(conversation.suggested + names))


def settle_note(turn: Turn) -> None:
    """A note that the model has answered without loading anything was declined."""
    conversation = turn.conversation
    if not conversation.is_note_answered and conversation.turn == conversation.awaited_since:
        return  # The transcript shows nothing since.
    named, conversation.awaited = conversation.awaited, []
    # Where the host does not know a skill yet, the model reads its file.
    paths = {profile.entry.path for profile in map(turn.library.find, named) if profile}
    was_read = any(path in paths for _, path in conversation.files)
    if named and conversation.is_note_answered and not was_read and turn.learns:
        try:
            turn.gate.past_use.decline(conversation.awaited_terms, named)
        except (UserError, OSError) as error:
            log_failure(error)
