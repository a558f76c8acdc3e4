"""`/sm why`: the scores come from the conversation's record, and the words from the host's transcript."""

from router.hook.turn import Turn
from router.hosts import block
from router.jobs.turns import Message
from router.language.request import Request
from router.scoring.explain import evidence_lines, points_line, reading_line
from router.scoring.match import Match
from router.scoring.query import Query
from router.scoring.scorer import CLOSE_CALL
from router.session.conversation import Standing, checksum

SHOWN = 3


def explain_last(turn: Turn, name: str) -> str:
    conversation = turn.conversation
    lines = [] if block.is_on(turn.host) else ["Skill routing is off, so messages are not scored; /sm on resumes."]
    reason = conversation.last.reason
    lines.append(f"Last decision: {reason}." if reason else "No message has been routed in this conversation yet.")
    ranking = [standing for standing in conversation.last.ranking if standing[2]]
    shown = ranking[:SHOWN]
    if name:
        profile = turn.library.require(name)
        own = [standing for standing in ranking if standing[0] == profile.name]
        if (profile.name, 0.0, {}) in conversation.last.ranking:
            lines.append(f"{profile.name} was not scored, because of that rule.")
        else:
            lines.append(f"{profile.name} {turn.scorer.gate.barrier(profile) or _fate(own, ranking)}.")
        shown = shown[:1] + [standing for standing in own if standing not in shown[:1]]
    query = _last_query(turn)
    if query and shown:
        lines.append(f"  {reading_line(query)}")
    for standing in shown:
        lines.append(f"  {points_line(*standing)}")
        if query and (scored := turn.library.find(standing[0])) and turn.may_show(scored):
            lines += evidence_lines(Match(query, scored), standing[2])
    return "\n".join(lines)


def _fate(own: list[Standing], ranking: list[Standing]) -> str:
    if not ranking:
        return "got no score"
    if not own:
        return "shares too little with the message to be among the skills scored"
    if own[0] == ranking[0]:
        return "ranked first"
    (_, score, points), (winner, best, best_points) = own[0], ranking[0]
    if score - best > CLOSE_CALL:
        return f"ranked after {winner}, which a rule or one of the message's tasks put first"
    if score >= best:
        return f"lost a close call to {winner} on the tiebreaks: proactive, then origin, then recent use"
    weakest = max(points, key=lambda part: best_points[part] - points[part])
    return f"lost to {winner} by {best - score:.1f} points, mostly on {weakest}"


def _last_query(turn: Turn) -> Query | None:
    for at, message in reversed(list(enumerate(turn.messages))):
        if checksum(message) == turn.conversation.last.checksum:
            return turn.scorer.query(
                Message(Request(message), turn.conversation.last.jobs), turn.context(before=at)
            )
    return None
