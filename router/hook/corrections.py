"""`/sm wrong`, `/sm mute` and `/sm unmute`."""

from router.hook.turn import Turn
from router.learning.learnt import CORRECTION_VOTES
from router.learning.stats import record


def correct(turn: Turn, name: str) -> str:
    conversation = turn.conversation
    right = turn.library.require(name).name if name else ""
    picked, terms = conversation.corrections.request
    if not picked and not right and conversation.corrections.last_pick[0]:
        # The user has answered the wrong pick in words first.
        picked, terms = conversation.corrections.request = conversation.corrections.last_pick
    wrong = picked if picked != right else ""
    if not turn.learns:
        return (
            "Learning is off (see `learn` in config.yaml), so nothing was recorded. /sm mute NAME silences a skill."
        )
    if turn.history.problem:
        return turn.history.problem
    if not terms:
        return f"Nothing to correct: {conversation.last.reason or 'no message has been routed yet'}."
    if not wrong and not right:
        return "No skill was picked for the last message. To say which was right: /sm wrong NAME"
    said = []
    if wrong:
        turn.scorer.memory.learnt.learn(terms, wrong, -CORRECTION_VOTES)
        _count_once("wrong", wrong, turn)
        said.append(f"Requests like that one now count against {wrong}.")
    if right:
        turn.scorer.memory.learnt.learn(terms, right, CORRECTION_VOTES)
        _count_once("right", right, turn)
        said.append(
            f"Requests like the last one now count for {right}; type {turn.host.sigil}{right} to use it now."
        )
    conversation.last.pending_terms = []
    return "\n".join(said)


def _count_once(verdict: str, name: str, turn: Turn) -> None:
    """`/sm wrong` is often followed by `/sm wrong NAME`, about the same pick."""
    if name not in turn.conversation.corrections.counted:
        turn.conversation.corrections.counted.append(name)
        record(verdict, name)


def set_muted(turn: Turn, name: str, muted: bool) -> str:
    # A skill that has since been removed can still be unmuted.
    skill = name if name in turn.history.muted else turn.library.require(name).name
    if muted:
        turn.history.update(mute=skill)
        return f"{skill} is muted: the router will not name it. /sm unmute {skill} undoes this."
    was_muted = skill in turn.history.muted
    turn.history.update(unmute=skill)
    return f"{skill} is no longer muted." if was_muted else f"{skill} was not muted."
