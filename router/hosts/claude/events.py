"""Answers Claude Code's hook events. Imports wait until they are needed: most messages need few."""

import os

from router.home import home
from router.hosts.claude import flag
from router.hosts.claude.places import Places
from router.hosts.claude.replies import Reply, invoke_note
from router.shapes import mapping, text
from router.slowness import stopwatch
from router.text import first_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.session.conversation import Conversation

Event = dict[str, object]


def answer(event: Event, discovers: bool) -> Reply:
    places = Places(os.environ.get("CLAUDE_PROJECT_DIR") or text(event.get("cwd")))
    kind = event.get("hook_event_name", "UserPromptSubmit")
    if kind == "UserPromptSubmit":
        return _on_prompt(event, places, discovers)
    if kind == "SessionStart":
        _on_start(event, places)
        if discovers and _is_attended() and flag.is_on(places):
            from router.registry.protocol import standing_protocol

            return Reply(note=standing_protocol(places.options), event="SessionStart")
    elif kind == "ConfigChange":
        from router.launching import start_builder

        start_builder(places.arguments)
    elif kind == "PostToolUse" and event.get("tool_name") == "Skill":
        _on_invocation(event, places)
    return Reply()


def _is_attended() -> bool:
    return os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"


def _on_prompt(event: Event, places: Places, discovers: bool) -> Reply:
    prompt, transcript = text(event.get("prompt")), text(event.get("transcript_path"))
    command, arguments = first_word(prompt)
    is_call = command == "/skill" and _owns_skill_command(places)
    if command != "/sm" and not is_call and not flag.is_on(places):
        return Reply()
    from router.language.rules import is_host_traffic
    from router.session.conversation import ConversationFile
    from router.session.usage import record

    if not command or is_host_traffic(prompt):
        return Reply()
    with ConversationFile(text(event.get("session_id"))) as conversation:
        stopwatch.lap(f"opening the conversation's record in {home()}, which may be on a slow disk")
        if conversation.is_repeat(text(event.get("prompt_id")), prompt):
            return Reply()
        if command == "/sm":
            from router.hosts.claude.controls import answer_sm

            return answer_sm(arguments, places, conversation, transcript)
        if is_call:
            return _on_call(prompt, places, conversation, transcript)
        if conversation.paused:
            conversation.remember(prompt, "routing is paused in this conversation; /sm on resumes it", [])
            return Reply()
        reply = _route(prompt, places, conversation, transcript, discovers)
    stopwatch.lap("scoring, so the machine is probably busy")
    reply.notices += stopwatch.warning()
    record(*reply.outcome, stopwatch.seconds)
    return reply


def _owns_skill_command(places: Places) -> bool:
    """A skill or a command of the user's own that is named `skill` keeps its name."""
    from router.index.cache import open_without_waiting

    found = open_without_waiting(places).find("skill")
    return not found or found.name != "skill"


def _on_call(prompt: str, places: Places, conversation: "Conversation", transcript: str) -> Reply:
    from router.hosts.claude.calling import call_skill

    line = first_word(prompt)[1]
    reply, name = call_skill(line, places)
    if name:
        _on_typed_command(name, first_word(line)[1], places, conversation, transcript)
        conversation.remember(prompt, f"/skill called {name}", [])
    return reply


def _route(prompt: str, places: Places, conversation: "Conversation", transcript: str, discovers: bool) -> Reply:
    from router.language.request import Request
    from router.language.rules import is_remark, reason_for_silence, slash_command

    request, typed = Request(prompt), slash_command(prompt)
    reason = reason_for_silence(request)
    if typed:
        _on_typed_command(typed, prompt.partition(typed)[2], places, conversation, transcript)
    if reason:
        conversation.remember(prompt, reason, [])
        if not typed and not is_remark(request):
            conversation.correctable = "", []
        return Reply()
    from router.hosts.claude.turn import Turn
    from router.notices import unreported
    from router.scoring.decision import decide

    turn = Turn(places, conversation, transcript)
    attended = _is_attended()
    decision = decide(request, turn.context(), turn.library, attended)
    is_repeat = decision.skill is not None and turn.is_loaded(decision.skill)
    turn.remember(prompt, decision, is_remark(request) and not decision.skill)
    reply = Reply()
    if is_repeat:
        conversation.last_reason += ", but it is already loaded"
    elif decision.skill:
        reply = Reply(decision.notice, invoke_note(decision.skill))
        reply.outcome = decision.action, decision.skill
    elif attended and decision.is_uncovered and turn.library.is_complete:
        from router.hosts.claude.offer import offer_new_skill

        offer = offer_new_skill(request, decision.query, turn)
        if discovers and not offer:
            from router.hosts.claude.suggest import suggest_package

            offer = suggest_package(request, decision.query, turn)
        reply = offer or reply
    reply.notices += unreported(turn.library.problems())
    if (
        attended
        and turn.library.is_complete
        and not os.path.exists(home("cache", "reviewed", turn.library.view.digest))
    ):
        from router.health.newcomers import review_newcomers

        reply.notices += review_newcomers(turn.library, places.key)
    return reply


def _on_typed_command(
    name: str, arguments: str, places: Places, conversation: "Conversation", transcript: str
) -> None:
    """`/name REQUEST` answers its own request, and `/name` the message before, unless work on that has begun."""
    from router.hosts.claude.turn import Turn
    from router.language.request import Request
    from router.scoring.query import Context, Query

    turn = Turn(places, conversation, transcript)
    terms = Query(Request(arguments), Context(), turn.library).texts
    if terms:
        turn.expect_invocation(terms)
    turn.note_invocation(name, bool(terms) or (turn.follows_last_request and not conversation.used_tools))


def _on_start(event: Event, places: Places) -> None:
    from router.hosts.claude.turn import Turn
    from router.session.conversation import ConversationFile, expire_conversations
    from router.teaching.learnt import expire_learnt

    with ConversationFile(text(event.get("session_id"))) as conversation:
        Turn(places, conversation, text(event.get("transcript_path")))  # Starts a builder if need be.
        if event.get("source") in ("compact", "clear"):
            conversation.loaded = []
    expire_conversations()
    expire_learnt()


def _on_invocation(event: Event, places: Places) -> None:
    """The transcript shows invocations too, but only a later message would read it."""
    from router.hosts.claude.turn import Turn
    from router.session.conversation import ConversationFile

    if "agent_id" not in event:  # What a subagent loads, the conversation does not have.
        with ConversationFile(text(event.get("session_id"))) as conversation:
            turn = Turn(places, conversation, text(event.get("transcript_path")))
            is_same_turn = conversation.answered[0] == event.get("prompt_id")
            name = text(mapping(event.get("tool_input")).get("skill")).lstrip("/")
            turn.note_invocation(name, is_same_turn or (turn.follows_last_request and flag.is_on(places)))
