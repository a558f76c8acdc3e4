"""Answers `/sm` and `/skill`. Each control imports what only it needs, where that takes long to load."""

from router.errors import UserError
from router.hook.control_line import ControlLine, read_control
from router.hook.corrections import Correction, correct, undo_correction
from router.hook.forcing import force_match
from router.hook.replies import Reply
from router.hook.routing import Prompt
from router.hook.teach import start_teaching
from router.hook.turn import Turn
from router.hook.verdicts import note_typed_command, open_turn
from router.hook.why import explain_last
from router.hosts import block
from router.learning.history import is_pattern, matches
from router.scoring.reasons import Reason
from router.session.conversation import LastMessage
from router.setup.switching import switch
from router.system.sm_command import sm_command
from router.text import count, first_word, shortened

HELP = """\
/sm DESCRIPTION      pick the best skill for this task, whatever its score
/sm list [NAME...]   show the installed skills
/sm --search PHRASE  look for a skill that is not installed
/sm why [NAME...]    explain the last decision, or why NAME lost
/sm wrong [NAME]     the last pick was wrong; NAME was right
/sm mute NAME...     never name these skills
/sm unmute NAME...   name them again
/sm undo             take back the last correction, mute or unmute
/sm teach [NAME...]  have the model write example messages for your skills
/sm stats [NAME...]  what fired, and what the model then invoked or declined
/sm doctor           say why routing is not working, or why a skill never fires
/sm pause            stop routing in this conversation
/sm off, /sm on      stop or resume routing everywhere
NAME... takes names and patterns, such as payments:*. With --project, mute, unmute and teach are for the whole team.
Put quotes around a description that looks like a control."""
CALLS_A_SKILL = ("/skill", "/skill-matcher:skill")
TAKE_PROJECT = ("mute", "unmute", "teach")
# Controls whose commands in a shell have options of their own.
ALSO_COMMANDS = ("list", "stats", "doctor", "status")
# What is meant by a name after a control that takes none.
INSTEAD = {
    "off": "/sm mute NAME silences a skill.",
    "pause": "/sm mute NAME silences a skill.",
    "on": "/sm unmute NAME lets a skill be named again.",
    "undo": "Alone, it takes back the last correction, mute or unmute.",
}
MOST_EXPLAINED = 5
MOST_REPEATED = 10


def answer_control(prompt: Prompt) -> Reply:
    command, line = first_word(prompt.text)
    turn = open_turn(prompt)
    return _answer_skill(line, turn) if command in CALLS_A_SKILL else _answer_sm(line, turn)


def _answer_skill(line: str, turn: Turn) -> Reply:
    own = turn.library.find("skill")
    # A skill or a command of the user's keeps its name.
    if own and own.name == "skill" and first_word(turn.prompt.text)[0] == "/skill":
        if block.is_on(turn.host) and not turn.conversation.status.is_paused:
            note_typed_command(turn, own.name, line)
        return Reply()
    from router.hook.skill_command import call_skill

    reply, name = call_skill(line, turn.host)
    if name:
        note_typed_command(turn, name, first_word(line)[1])
        turn.conversation.last = LastMessage(turn.prompt.text, Reason("called", skill=name))
    return reply


def _answer_sm(line: str, turn: Turn) -> Reply:
    word, phrase = first_word(line)
    if word == "--search":
        return _search(phrase, turn)
    control = read_control(line, turn.library, [*turn.history.muted, *turn.library.view.team_muted])
    if not control:
        return force_match(line, turn)
    if control.options and control.word in ALSO_COMMANDS:
        arguments = phrase.split()[:MOST_REPEATED]
        return Reply(answer=f"Run this in a shell: {sm_command(control.word, *arguments, *turn.host.options)}")
    try:
        _check(control)
        if control.word == "teach":
            _skills_named(control.names, turn)  # For its errors: a pattern is passed on as it is.
            return start_teaching(turn, control.names, project=bool(control.options))
        return Reply(answer=_answer(control, turn))
    except (UserError, OSError) as error:
        return Reply(answer=str(error))


def _check(control: ControlLine) -> None:
    for option in control.options:
        if option != "--project" or control.word not in TAKE_PROJECT:
            raise UserError(f"/sm {control.word} has no option {shortened(option, 50)}. /sm help shows the forms.")
    if control.names and control.word in INSTEAD:
        raise UserError(f"/sm {control.word} takes no name, so nothing was changed. {INSTEAD[control.word]}")


def _answer(control: ControlLine, turn: Turn) -> str:
    match control.word:
        case "on" | "off":
            paths = switch(turn.host, control.word == "on")
            turn.conversation.status.is_paused = False
            return f"Skill routing is {control.word} (flag in {', '.join(paths)})."
        case "pause":
            turn.conversation.status.is_paused = True
            return "Skill routing is paused in this conversation; /sm on resumes it."
        case "list":
            return _list(control.names, turn)
        case "stats":
            return _stats(_skills_named(control.names, turn), turn)
        case "doctor":
            from router.hook.checkup import check_up

            return check_up(turn)
        case "why":
            return _why(_skills_named(control.names, turn), turn)
        case "wrong":
            return _wrong(_skills_named(control.names, turn), turn)
        case "mute" | "unmute":
            from router.hook.muting import set_muted

            return set_muted(turn, control.names, control.word == "mute", in_project=bool(control.options))
        case "undo":
            return _undo(turn)
    return _status(turn)


def _skills_named(names: list[str], turn: Turn) -> list[str]:
    """Raises UserError at a name or a pattern that is no skill's."""
    skills = []
    for name in names:
        if not is_pattern(name) or turn.library.find(name):
            skills.append(turn.library.require(name).name)
        elif found := [skill for skill in turn.library.names() if matches(skill, name)]:
            skills += found
        else:
            raise UserError(f"No skill matches {name}.")
    return list(dict.fromkeys(skills))


def _search(phrase: str, turn: Turn) -> Reply:
    """The model runs the search, because the hook never uses the network."""
    from router.registry.find.phrase import normalised
    from router.registry.find.protocol import search_note

    if not phrase:
        return Reply(answer="Say what to look for: /sm --search PHRASE")
    is_ready = phrase.isascii() and len(phrase.split()) <= 6
    note = search_note(normalised(phrase) if is_ready else "", turn.host.options)
    return Reply("Searching for a skill.", note + turn.host.about_commands)


def _list(names: list[str], turn: Turn) -> str:
    """`pdf` shows pdf-forms too."""
    from router.hook.skill_command import list_skills

    installed = turn.library.names()
    wanted: set[str] = set()
    for name in names:
        holders = [skill for skill in installed if name.lower() in skill.lower()]
        wanted.update(holders or _skills_named([name], turn))
    return list_skills(turn.host, wanted)


def _stats(skills: list[str], turn: Turn) -> str:
    from router.doctor.stats import read_stats, stats_lines

    stats = read_stats(turn.library)
    return "\n".join(stats_lines(stats.about(skills) if skills else stats))


def _why(skills: list[str], turn: Turn) -> str:
    if not skills:
        return explain_last(turn, "")
    answers = [explain_last(turn, skill) for skill in skills[:MOST_EXPLAINED]]
    if len(skills) > MOST_EXPLAINED:
        answers.append(f"And {count(len(skills) - MOST_EXPLAINED, 'more skill')}: name fewer to see them.")
    return "\n\n".join(answers)


def _wrong(skills: list[str], turn: Turn) -> str:
    if len(skills) > 1:
        return (
            f"That is {len(skills):,} skills, so nothing was recorded. Name the one that was right: /sm wrong NAME"
        )
    return correct(turn, skills[0] if skills else "")


def _undo(turn: Turn) -> str:
    changes = turn.conversation.corrections.changes
    if not changes:
        return "Nothing to undo: no correction, mute or unmute is left from this conversation."
    if turn.history.problem:
        return turn.history.problem
    kind, before = changes[-1]
    if kind == "correction":
        answer = undo_correction(turn, Correction(**before))
    else:
        from router.hook.muting import Muting, undo_muting

        answer = undo_muting(turn, Muting(**before))
    changes.pop()  # Only now, so that an undo that failed can be tried again.
    return answer


def _status(turn: Turn) -> str:
    state = "on" if block.is_on(turn.host) else "off"
    if turn.conversation.status.is_paused:
        state = "paused"
    lines = [f"Skill routing is {state}: {count(turn.library.size, 'skill')}."]
    if muted := turn.history.muted:
        lines.append(f"Muted: {', '.join(sorted(muted))}")
    if by_team := turn.library.view.team_muted:
        lines.append(f"Muted in this project: {len(by_team):,}; /sm mute lists them.")
    return "\n".join([*lines, HELP])
