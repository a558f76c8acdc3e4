"""Answers a host's hook events. Imports wait until they are needed: most messages need few."""

from router.hook.replies import Reply
from router.hook.stopwatch import stopwatch
from router.hosts import agent_named
from router.hosts.agent import Agent, Event
from router.setup import block
from router.storage.home import home
from router.storage.json_values import text
from router.text import first_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.session.conversation import Conversation


def answer(event: Event, host_name: str, discovers: bool) -> str:
    host = agent_named(host_name, working_folder=text(event.get("cwd")))
    kind, reply = text(event.get("hook_event_name")) or host.prompt_event, Reply()
    if kind == host.prompt_event:
        reply = _on_prompt(event, host, discovers)
    elif kind == "SessionStart":
        reply = _on_start(event, host, discovers)
    elif kind == "ConfigChange":
        from router.system.processes import start_builder

        start_builder(host.arguments)
    elif name := host.skill_invoked(event):
        _on_invocation(name, event, host)
    return reply.as_json(host, kind)


def _on_prompt(event: Event, host: Agent, discovers: bool) -> Reply:
    prompt, transcript = host.prompt_of(event), host.transcript_of(event)
    command, arguments = first_word(prompt)
    is_control = command in ("/sm", f"{host.sigil}sm")
    is_call = command == "/skill" and _owns_skill_command(host)
    if not is_control and not is_call and not block.is_on(host):
        return Reply()
    from router.hook.routing import route
    from router.language.rules import is_host_traffic
    from router.learning.stats import record
    from router.session.conversation import ConversationFile

    if not command or is_host_traffic(prompt) or event.get("source") == "loop_wakeup":
        return Reply()
    with ConversationFile(text(event.get("session_id"))) as conversation:
        stopwatch.lap(f"opening the conversation's record in {home()}, which may be on a slow disk")
        if conversation.is_repeat(
            text(event.get("prompt_id") or event.get("turn_id") or event.get("timestamp")), prompt
        ):
            return Reply()
        if is_control:
            from router.hook.controls import answer_sm

            return answer_sm(arguments, host, conversation, transcript)
        if is_call:
            return _on_call(prompt, host, conversation, transcript)
        if conversation.paused:
            conversation.remember(prompt, "routing is paused in this conversation; /sm on resumes it", [])
            return Reply()
        reply = route(prompt, host, conversation, transcript, discovers)
    stopwatch.lap("scoring, so the machine is probably busy")
    reply.notices += stopwatch.warning()
    record(*reply.outcome, stopwatch.seconds)
    return reply


def _owns_skill_command(host: Agent) -> bool:
    """A skill or a command of the user's own that is named `skill` keeps its name."""
    from router.index.cache import open_without_waiting

    found = open_without_waiting(host).find("skill")
    return not found or found.name != "skill"


def _on_call(prompt: str, host: Agent, conversation: "Conversation", transcript: str) -> Reply:
    from router.hook.calling import call_skill
    from router.hook.routing import note_typed_command

    line = first_word(prompt)[1]
    reply, name = call_skill(line, host)
    if name:
        note_typed_command(name, first_word(line)[1], host, conversation, transcript)
        conversation.remember(prompt, f"/skill called {name}", [])
    return reply


def _on_start(event: Event, host: Agent, discovers: bool) -> Reply:
    from router.hook.turn import Turn
    from router.learning.background import expire_backgrounds
    from router.learning.learnt import expire_learnt
    from router.session.conversation import ConversationFile, expire_conversations

    with ConversationFile(text(event.get("session_id"))) as conversation:
        Turn(host, conversation, host.transcript_of(event))  # Starts a builder if need be.
        if event.get("source") in ("compact", "clear"):
            conversation.forget_loaded()
    expire_conversations()
    expire_learnt()
    expire_backgrounds()
    if not discovers or not host.is_attended(conversation.looks_attended) or not block.is_on(host):
        return Reply()
    from router.registry.find.protocol import standing_protocol

    return Reply(note=standing_protocol(host.options) + host.about_commands)


def _on_invocation(name: str, event: Event, host: Agent) -> None:
    """The transcript shows invocations too, but only a later message would read it."""
    from router.hook.turn import Turn
    from router.session.conversation import ConversationFile

    with ConversationFile(text(event.get("session_id"))) as conversation:
        turn = Turn(host, conversation, host.transcript_of(event))
        is_same_turn = conversation.answered[0] == event.get("prompt_id")
        turn.note_invocation(name, is_same_turn or (turn.follows_last_request and block.is_on(host)))
