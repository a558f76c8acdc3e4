"""Answers Claude Code's hook events. Imports wait until they are needed: most messages need few."""

import os

from router.hosts.claude import flag
from router.hosts.claude.places import Places
from router.shapes import mapping, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.session.conversation import Conversation

Event = dict[str, object]


def answer(event: Event) -> str:
    places = Places(os.environ.get("CLAUDE_PROJECT_DIR") or text(event.get("cwd")))
    kind = event.get("hook_event_name", "UserPromptSubmit")
    if kind == "UserPromptSubmit":
        return _on_prompt(event, places)
    if kind == "SessionStart":
        _on_start(event, places)
    elif kind == "PostToolUse" and event.get("tool_name") == "Skill":
        _on_invocation(event, places)
    return ""


def _on_prompt(event: Event, places: Places) -> str:
    prompt, transcript = text(event.get("prompt")), text(event.get("transcript_path"))
    command, *arguments = prompt.split(None, 1) or [""]
    if command != "/sm" and not flag.is_on(places):
        return ""
    from router.language.rules import is_host_traffic
    from router.session.conversation import ConversationFile

    if not command or is_host_traffic(prompt):
        return ""
    with ConversationFile(text(event.get("session_id"))) as conversation:
        if conversation.is_repeat(text(event.get("prompt_id")), prompt):
            return ""
        if command == "/sm":
            from router.hosts.claude.controls import answer_sm

            return answer_sm("".join(arguments).strip(), places, conversation, transcript)
        return _route(prompt, places, conversation, transcript)


def _route(prompt: str, places: Places, conversation: "Conversation", transcript: str) -> str:
    from router.language.request import Request
    from router.language.rules import reason_for_silence, slash_command

    request = Request(prompt)
    typed = slash_command(prompt)
    if reason := reason_for_silence(request):
        conversation.remember(prompt, reason, [])
        if not typed:
            return ""
    from router.hosts.claude.replies import go_on, invoke_note
    from router.hosts.claude.turn import Turn
    from router.scoring.decision import Decision, decide

    turn = Turn(places, conversation, transcript)
    if typed:
        turn.note_invocation(typed)
        return ""
    attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"
    decision = decide(request, turn.context(), turn.library, attended)
    if decision.skill and turn.is_loaded(decision.skill):
        decision = Decision("none", f"{decision.reason}, but it is already loaded", decision.ranking)
    turn.remember(prompt, decision)
    return go_on(decision.notice, invoke_note(decision.skill)) if decision.skill else ""


def _on_start(event: Event, places: Places) -> None:
    from router.hosts.claude.turn import Turn
    from router.session.conversation import ConversationFile, expire_conversations

    with ConversationFile(text(event.get("session_id"))) as conversation:
        Turn(places, conversation, text(event.get("transcript_path")))  # Starts a builder if one is needed.
        if event.get("source") in ("compact", "clear"):
            conversation.loaded = []
    expire_conversations()


def _on_invocation(event: Event, places: Places) -> None:
    """The transcript shows invocations too, but only a later message would read it."""
    from router.hosts.claude.turn import Turn
    from router.session.conversation import ConversationFile

    if "agent_id" not in event:  # What a subagent loads, the conversation does not have.
        with ConversationFile(text(event.get("session_id"))) as conversation:
            turn = Turn(places, conversation, text(event.get("transcript_path")))
            turn.note_invocation(text(mapping(event.get("tool_input")).get("skill")).lstrip("/"))
