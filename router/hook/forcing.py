"""`/sm DESCRIPTION`: the best skill, whatever its score."""

from router.hook.notes import forced_note
from router.hook.replies import Reply
from router.hook.turn import Turn
from router.hook.verdicts import await_verdict, is_loaded, settle_note
from router.index.profile import Profile
from router.jobs.turns import read_message
from router.language.request import Request
from router.learning.stats import record
from router.scoring.decision import Decision
from router.scoring.explain import points_line
from router.scoring.reasons import Reason
from router.scoring.scorer import HINT
from router.text import quoted


def force_match(description: str, turn: Turn) -> Reply:
    settle_note(turn)
    scored = turn.scorer.rank(read_message(Request(description.strip("\"'“”`"))), turn.context())
    # What the conversation was about is no evidence for a description that shares nothing with a skill.
    ranking = [candidate for candidate in scored.candidates if candidate.answers_the_message]

    def remember(reason: Reason) -> None:
        turn.remember(Decision(reason, scored, ranking), said=description)

    if scored.barred and (not ranking or ranking[0].score < HINT):
        barrier = turn.scorer.gate.barrier(scored.barred)
        remember(Reason("forced_barred", skill=scored.barred.name, barrier=barrier))
        return Reply(
            f"Best match: {scored.barred.name} {barrier}.",
            "No skill that can be used matches. Go on with the request.",
        )
    if not ranking:
        remember(Reason("forced_nothing"))
        building = "" if turn.library.is_complete else " yet; the index is still being built"
        return Reply(
            f"No installed skill matches that description{building}.",
            "No installed skill matches. Go on with the request as usual, and do not invent a skill.",
        )

    best = ranking[0]
    table = [f"  {points_line(leader.name, leader.score, leader.points)}" for leader in ranking[:3]]
    if best.manual_only:
        remember(Reason("forced_manual_only", skill=best.name))
        return _leave_to_the_user(best.profile, table, turn)

    decision = Decision(Reason("forced", skill=best.name), scored, ranking)
    decision.picks = [best]
    decision.is_forced = True
    turn.remember(decision, said=description)
    if not is_loaded(turn, best.profile):
        record("forced", best.name)
        await_verdict(turn, decision)
    return Reply("\n".join([decision.notice, *table]), forced_note(best.profile, turn))


def _leave_to_the_user(best: Profile, table: list[str], turn: Turn) -> Reply:
    offer = f"type {turn.host.sigil}{best.name} to run it"
    if "model_only" in best.traits:
        offer = "nobody can invoke it"
    return Reply(
        "\n".join([f"Best match: {best.name}, which is manual-only: {offer}.", *table]),
        f"The best match, {quoted(best.name)}, is manual-only: only the user can run it, "
        "and has been told how. Go on with the request without it.",
    )
