"""`/sm` in the conversation. A line is a control only if the whole of it fits; anything else is a description."""

from router.errors import UserError
from router.hook.corrections import correct, set_muted
from router.hook.notes import forced_note
from router.hook.replies import Reply
from router.hook.teach import start_teaching
from router.hook.turn import Turn
from router.hook.verdicts import await_verdict, settle_note
from router.hook.why import explain_last
from router.hosts.agent import Agent
from router.language.request import Request
from router.learning.stats import record
from router.scoring.bands import HINT
from router.scoring.decision import Decision
from router.scoring.explain import points_line
from router.scoring.ranking import rank
from router.session.conversation import Conversation
from router.setup import block
from router.system.processes import sm_command
from router.text import count, first_word, quoted

HELP = """\
/sm DESCRIPTION     pick the best skill for this task, whatever its score
/sm list            show the installed skills
/sm --search PHRASE look for a skill that is not installed
/sm why [NAME]      explain the last decision, or why NAME lost
/sm wrong [NAME]    the last pick was wrong; NAME was right
/sm mute NAME       never name this skill; /sm unmute NAME undoes it
/sm teach           have the model write example messages for your skills
/sm pause           stop routing in this conversation
/sm off, /sm on     stop or resume routing everywhere"""


def answer_sm(line: str, host: Agent, conversation: Conversation, transcript: str) -> Reply:
    turn = Turn(host, conversation, transcript)
    verb, name = first_word(line)
    if verb.lower() == "teach" and not name:
        return start_teaching(turn)
    if verb.lower() == "why" and name.startswith("not ") and turn.library.find(name[4:304]):
        name = name.removeprefix("not ")
    if verb == "--search":
        return _search(name, turn)
    if verb.lower() in ("list", "doctor", "stats") and name.startswith("--"):
        return Reply(answer=_in_a_shell(verb.lower(), turn, *name.split()[:10]))
    try:
        # A skill's name may hold spaces; any other run of words makes the line a description.
        is_one_name = len(name.split(None, 1)) < 2 or turn.library.find(name[:300]) is not None
        answer = _control(verb.lower(), name, turn) if is_one_name else ""
    except (UserError, OSError) as error:
        answer = str(error)
    return Reply(answer=answer) if answer else _force(line, turn)


def _search(phrase: str, turn: Turn) -> Reply:
    """The model runs the search, because the hook never uses the network."""
    from router.registry.find.phrase import normalised
    from router.registry.find.protocol import search_note

    if not phrase:
        return Reply(answer="Say what to look for: /sm --search PHRASE")
    is_ready = phrase.isascii() and len(phrase.split()) <= 6
    note = search_note(normalised(phrase) if is_ready else "", turn.host.options)
    return Reply("Searching for a skill.", note + turn.host.about_commands)


def _control(verb: str, name: str, turn: Turn) -> str:
    """The control's answer, or "" if the line is none."""
    match verb, name:
        case "on" | "off", "":
            paths = block.switch(turn.host, verb == "on")
            turn.conversation.paused = False
            return f"Skill routing is {verb} (flag in {', '.join(paths)})."
        case "pause", "":
            turn.conversation.paused = True
            return "Skill routing is paused in this conversation; /sm on resumes it."
        case "" | "help" | "status", "":
            return _status(turn)
        case "list", "":
            from router.hook.calling import list_skills

            return list_skills(turn.host)
        case "doctor" | "stats", "" if not turn.library.find(verb):
            return _in_a_shell(verb, turn)
        case "why", _:
            return explain_last(turn, name)
        case "wrong", _:
            return correct(turn, name)
        case "mute" | "unmute", _:
            return set_muted(turn, name, verb == "mute") if name else f"Name the skill: /sm {verb} NAME"
    return ""


def _in_a_shell(verb: str, turn: Turn, *options: str) -> str:
    return f"Run this in a shell: {sm_command(verb, *options, *turn.host.options)}"


def _status(turn: Turn) -> str:
    state = "paused" if turn.conversation.paused else "on" if block.is_on(turn.host) else "off"
    muted = [f"Muted: {', '.join(sorted(names))}"] if (names := turn.history.muted) else []
    return "\n".join([f"Skill routing is {state}: {count(turn.library.size, 'skill')}.", *muted, HELP])


def _force(description: str, turn: Turn) -> Reply:
    settle_note(turn)
    query, ranking = rank(Request(description.strip("\"'“”`")), turn.context(), turn.library)
    # What the conversation was about is no evidence for a description that shares nothing with a skill.
    ranking = [candidate for candidate in ranking if candidate.answers_the_message]
    if query.left_out and (not ranking or ranking[0].score < HINT):
        turn.remember(description, Decision(f"the best match, {query.left_out}", query, ranking))
        return Reply(f"Best match: {query.left_out}.", "No skill that can be used matches. Go on with the request.")
    if not ranking:
        building = "" if turn.library.is_complete else " yet; the index is still being built"
        turn.remember(description, Decision("/sm found no skill that shares a word or a job with it", query, []))
        return Reply(
            f"No installed skill matches that description{building}.",
            "No installed skill matches. Go on with the request as usual, and do not invent a skill.",
        )
    best = ranking[0]
    table = [f"  {points_line(c.name, c.score, c.points)}" for c in ranking[:3]]
    if best.manual_only:
        turn.remember(description, Decision(f"/sm chose {best.name}, which is manual-only", query, ranking))
        offer = (
            "nobody can invoke it"
            if "model_only" in best.profile.traits
            else f"type {turn.host.sigil}{best.name} to run it"
        )
        return Reply(
            "\n".join([f"Best match: {best.name}, which is manual-only: {offer}.", *table]),
            f"The best match, {quoted(best.name)}, is manual-only: only the user can run it, "
            "and has been told how. Go on with the request without it.",
        )
    decision = Decision(f"/sm forced the best match, {best.name}", query, ranking)
    decision.picks, decision.is_forced = [best], True
    turn.remember(description, decision)
    if not turn.is_loaded(best.profile):
        record("forced", best.name)
        await_verdict(turn, decision)
    return Reply("\n".join([decision.notice, *table]), forced_note(best.profile, turn.host))
