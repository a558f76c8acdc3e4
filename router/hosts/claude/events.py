"""Answers Claude Code's hook events. Imports wait until they are needed: most messages need few."""

import os

from router.home import home
from router.hosts.claude import flag
from router.hosts.claude.places import Places
from router.hosts.claude.replies import Reply, invoke_note
from router.shapes import mapping, text
from router.slowness import stopwatch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.session.conversation import Conversation

Event = dict[str, object]


def answer(event: Event) -> Reply:
    places = Places(os.environ.get("CLAUDE_PROJECT_DIR") or text(event.get("cwd")))
    kind = event.get("hook_event_name", "UserPromptSubmit")
    if kind == "UserPromptSubmit":
        return _on_prompt(event, places)
    if kind == "SessionStart":
        _on_start(event, places)
    elif kind == "ConfigChange":
        from router.launching import start_builder

        start_builder(places.arguments)
    elif kind == "PostToolUse" and event.get("tool_name") == "Skill":
        _on_invocation(event, places)
    return Reply()


def _on_prompt(event: Event, places: Places) -> Reply:
    prompt, transcript = text(event.get("prompt")), text(event.get("transcript_path"))
    command, *arguments = prompt.split(None, 1) or [""]
    if command != "/sm" and not flag.is_on(places):
        return Reply()
    from router.language.rules import is_host_traffic
    from router.session.conversation import ConversationFile

    if not command or is_host_traffic(prompt):
        return Reply()
    with ConversationFile(text(event.get("session_id"))) as conversation:
        stopwatch.lap(f"opening the conversation's record in {home()}, which may be on a slow disk")
        if conversation.is_repeat(text(event.get("prompt_id")), prompt):
            return Reply()
        if command == "/sm":
            from router.hosts.claude.controls import answer_sm

            return answer_sm("".join(arguments).strip(), places, conversation, transcript)
        if conversation.paused:
            conversation.remember(prompt, "routing is paused in this conversation; /sm on resumes it", [])
            return Reply()
        reply = _route(prompt, places, conversation, transcript)
    stopwatch.lap("scoring, so the machine is probably busy")
    reply.notices += stopwatch.warning()
    return reply


def _route(prompt: str, places: Places, conversation: "Conversation", transcript: str) -> Reply:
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
    from router.hosts.claude.turn import Turn, problems_of
    from router.notices import unreported
    from router.scoring.decision import decide

    turn = Turn(places, conversation, transcript)
    decision = decide(request, turn.context(), turn.library, os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0")
    is_repeat = decision.skill is not None and turn.is_loaded(decision.skill)
    turn.remember(prompt, decision, is_remark(request) and not decision.skill)
    if is_repeat:
        conversation.last_reason += ", but it is already loaded"
    reply = Reply(decision.notice, invoke_note(decision.skill)) if decision.skill and not is_repeat else Reply()
    reply.notices += unreported(problems_of(turn.library, turn.gate))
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
