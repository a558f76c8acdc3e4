"""`/sm` in the conversation. A line is a control only if the whole of it fits; anything else is a description."""

from router.errors import UserError
from router.hosts.claude import flag
from router.hosts.claude.places import Places
from router.hosts.claude.replies import answer_directly, go_on, invoke_note, quoted_name
from router.hosts.claude.turn import Turn
from router.hosts.claude.why import explain_last
from router.language.request import Request
from router.scoring.decision import Decision, rank
from router.scoring.explain import points_line
from router.session.conversation import Conversation
from router.text import count

HELP = """\
/sm DESCRIPTION   pick the best skill for this task, whatever its score
/sm why [NAME]    explain the last decision, or why NAME lost
/sm off, /sm on   stop or resume routing"""


def answer_sm(line: str, places: Places, conversation: Conversation, transcript: str) -> str:
    words = line.split(None, 2)
    match [word.lower() for word in words[:1]] + words[1:]:
        case ["on" | "off" as state]:
            return answer_directly(_switch(places, state))
        case [] | ["help" | "status"]:
            skills = count(Turn(places, conversation, transcript).library.size, "skill")
            return answer_directly(f"Skill routing is {'on' if flag.is_on(places) else 'off'}: {skills}.\n{HELP}")
        case ["why"] | ["why", _]:
            return answer_directly(explain_last(Turn(places, conversation, transcript), "".join(words[1:])))
    return _force(line, Turn(places, conversation, transcript))


def _switch(places: Places, state: str) -> str:
    try:
        path = flag.switch(places, state == "on")
    except (UserError, OSError) as error:
        return f"Could not turn skill routing {state}: {error}"
    return f"Skill routing is {state} (flag in {path})."


def _force(description: str, turn: Turn) -> str:
    ranking = rank(Request(description.strip("\"'“”`")), turn.context(), turn.library)
    # What the conversation was about is no evidence for a description that shares nothing with a skill.
    ranking = [candidate for candidate in ranking if candidate.answers_the_message]
    if not ranking:
        building = "" if turn.library.is_complete else " yet; the index is still being built"
        turn.remember(description, Decision("none", "/sm found no skill that shares a word with it", []))
        return go_on(
            f"No installed skill matches that description{building}.",
            "No installed skill matches. Go on with the request as usual, and do not invent a skill.",
        )
    best = ranking[0]
    table = [f"  {points_line(c.name, c.score, c.points)}" for c in ranking[:3]]
    if best.manual_only:
        turn.remember(description, Decision("none", f"/sm chose {best.name}, which is manual-only", ranking))
        offer = "nobody can invoke it" if "model_only" in best.profile.traits else f"type /{best.name} to run it"
        return go_on(
            "\n".join([f"Best match: {best.name}, which is manual-only: {offer}.", *table]),
            f"The best match, {quoted_name(best.name)}, is manual-only: only the user can run it, "
            "and has been told how. Go on with the request without it.",
        )
    decision = Decision("use", f"/sm forced the best match, {best.name}", ranking)
    turn.remember(description, decision)
    return go_on("\n".join([decision.notice, *table]), invoke_note(best.name))
