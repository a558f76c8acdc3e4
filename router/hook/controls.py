"""`/sm` in the conversation. A line is a control only if the whole of it fits; anything else is a description."""

from router.errors import UserError
from router.hook.corrections import correct, set_muted
from router.hook.forcing import force_match
from router.hook.replies import Reply
from router.hook.routing import Prompt
from router.hook.teach import start_teaching
from router.hook.turn import Turn
from router.hook.verdicts import note_typed_command, open_turn
from router.hook.why import explain_last
from router.scoring.reasons import Reason
from router.session.conversation import LastMessage
from router.setup import block
from router.setup.switching import switch
from router.system.processes import sm_command
from router.text import count, first_word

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


def answer_control(prompt: Prompt) -> Reply:
    command, line = first_word(prompt.text)
    turn = open_turn(prompt)
    return _answer_skill(line, turn) if command == "/skill" else _answer_sm(line, turn)


def _answer_skill(line: str, turn: Turn) -> Reply:
    own = turn.library.find("skill")
    if own and own.name == "skill":  # A skill or a command of the user's keeps its name.
        if block.is_on(turn.host) and not turn.conversation.status.is_paused:
            note_typed_command(turn, own.name, line)
        return Reply()
    from router.hook.calling import call_skill  # It loads the YAML reader.

    reply, name = call_skill(line, turn.host)
    if name:
        note_typed_command(turn, name, first_word(line)[1])
        turn.conversation.last = LastMessage(turn.prompt.text, Reason("called", skill=name))
    return reply


def _answer_sm(line: str, turn: Turn) -> Reply:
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
    return Reply(answer=answer) if answer else force_match(line, turn)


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
            paths = switch(turn.host, verb == "on")
            turn.conversation.status.is_paused = False
            return f"Skill routing is {verb} (flag in {', '.join(paths)})."
        case "pause", "":
            turn.conversation.status.is_paused = True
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
    state = "paused" if turn.conversation.status.is_paused else "on" if block.is_on(turn.host) else "off"
    muted = [f"Muted: {', '.join(sorted(names))}"] if (names := turn.history.muted) else []
    return "\n".join([f"Skill routing is {state}: {count(turn.library.size, 'skill')}.", *muted, HELP])
