"""`/sm wrong`, and how it is taken back."""

from router.hook.turn import Turn
from router.learning.learnt import CORRECTION_VOTES, Learnt, Votes
from router.learning.stats import record, retract


class Correction:
    """How things stood before `/sm wrong`. A conversation's record holds vars() of it, so its terms are hashed."""

    def __init__(
        self,
        project: str,
        votes: dict[str, Votes],
        counted: list[tuple[str, str]],
        checksum: int,
        request: tuple[str, list[str]],
        pending_terms: list[str],
    ) -> None:
        self.project = project
        self.votes = votes  # For each skill that was voted on.
        self.counted = counted  # The events that `sm stats` was told of, each with its skill.
        self.checksum = checksum  # Of the last message, to which the rest belongs.
        self.request = request
        self.pending_terms = pending_terms


def correct(turn: Turn, right: str) -> str:
    """`right` is a skill's own name, or empty."""
    last = turn.conversation.last
    corrections = turn.conversation.corrections
    if not turn.learns:
        return (
            "Learning is off (see `learn` in config.yaml), so nothing was recorded. /sm mute NAME silences a skill."
        )
    if turn.history.problem:
        return turn.history.problem
    picked, terms = corrections.request
    if not picked and not right and corrections.last_pick[0]:
        picked, terms = corrections.last_pick  # The user has answered the wrong pick in words first.
    if not terms:
        return f"Nothing to correct: {last.reason or 'no message has been routed yet'}."
    if not picked and not right:
        return "No skill was picked for the last message. To say which was right: /sm wrong NAME"

    before = Correction(turn.scorer.memory.project, {}, [], last.checksum, corrections.request, last.pending_terms)
    said = []
    if picked and picked != right:
        _vote("wrong", picked, terms, before, turn)
        said.append(f"Requests like that one now count against {picked}.")
    if right:
        _vote("right", right, terms, before, turn)
        said.append(
            f"Requests like the last one now count for {right}; type {turn.host.sigil}{right} to use it now."
        )
    corrections.request = picked, terms
    corrections.add_change("correction", vars(before))
    last.pending_terms = []
    return "\n".join([*said, "/sm undo takes this back."])


def _vote(verdict: str, name: str, terms: list[str], before: Correction, turn: Turn) -> None:
    """Notes in `before` what it changes."""
    learnt = turn.scorer.memory.learnt
    before.votes[name] = learnt.snapshot(terms, name)
    learnt.learn(terms, name, CORRECTION_VOTES if verdict == "right" else -CORRECTION_VOTES)
    # `/sm wrong` is often followed by `/sm wrong NAME`, about the same pick.
    if name not in turn.conversation.corrections.counted:
        turn.conversation.corrections.counted.append(name)
        record(verdict, name)
        before.counted.append((verdict, name))


def undo_correction(turn: Turn, before: Correction) -> str:
    last = turn.conversation.last
    corrections = turn.conversation.corrections
    Learnt(turn.history.key, before.project).restore(before.votes)
    for verdict, name in before.counted:
        retract(verdict, name)
        if name in corrections.counted:
            corrections.counted.remove(name)
    if last.checksum == before.checksum:
        corrections.request = before.request
        last.pending_terms = before.pending_terms
    return f"Undid the correction: what was learnt for {' and '.join(before.votes)} is as it was before."
