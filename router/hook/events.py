"""Answers a host's hook events. Rare kinds of work are imported only when they are needed."""

from router.catalog import stamp
from router.errors import UserError
from router.hook.replies import Reply
from router.hook.routing import Prompt, route
from router.hook.warnings import Stopwatch, slowness_warning
from router.hosts import agent_named, block
from router.hosts.host import Agent, Event
from router.language.never_activate import is_host_traffic
from router.learning.stats import record
from router.session.conversation import ConversationFile
from router.storage import home
from router.storage.json_values import text
from router.storage.log import log_failure
from router.text import first_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def answer(
    event: Event, host_name: str, discovers: bool, stopwatch: Stopwatch, send: "Callable[[str], None]"
) -> None:
    """Sends the reply, "" for none, and then does the work that the reply need not wait for."""
    host = agent_named(host_name, working_folder=text(event.get("cwd")))
    kind = text(event.get("hook_event_name")) or host.prompt_event
    with ConversationFile(text(event.get("session_id"))) as file:
        if not host.is_own_event(event):
            reply = Reply()
        elif kind == host.prompt_event:
            reply = _on_prompt(event, host, file, discovers, stopwatch)
        else:
            reply = _between_prompts(event, host, file, discovers, stopwatch)
        send(reply.as_json(host, kind))
    for work in reply.later_work:
        try:
            work()
        except (UserError, OSError) as error:
            log_failure(error)


def _between_prompts(
    event: Event, host: Agent, file: ConversationFile, discovers: bool, stopwatch: Stopwatch
) -> Reply:
    kind = event.get("hook_event_name")
    if kind == "ConfigChange":
        from router.system.spawn import start_builder

        start_builder(host.arguments)
        return Reply()
    if kind != "SessionStart" and not host.skill_invoked(event):
        return Reply()
    from router.hook.lifecycle import on_invocation, on_start

    prompt = Prompt("", host, file.read(), host.transcript_of(event), discovers, stopwatch)
    reply = on_start(event, prompt) if kind == "SessionStart" else on_invocation(event, prompt)
    reply.later_work = prompt.later_work
    return reply


def _on_prompt(event: Event, host: Agent, file: ConversationFile, discovers: bool, stopwatch: Stopwatch) -> Reply:
    typed = host.prompt_of(event)
    command, _ = first_word(typed)
    is_control = command in ("/sm", f"{host.sigil}sm", "/skill", "/skill-matcher:sm", "/skill-matcher:skill")
    if not command or is_host_traffic(typed) or event.get("source") == "loop_wakeup":
        return Reply()
    if not is_control and not block.is_on(host):
        return Reply()
    prompt_id = text(event.get("prompt_id") or event.get("turn_id") or event.get("timestamp"))
    stopwatch.lap("start")
    conversation = file.read()
    stopwatch.lap("record")
    if conversation.is_repeat(prompt_id, typed):
        return Reply()
    prompt = Prompt(typed, host, conversation, host.transcript_of(event), discovers, stopwatch)
    conversation.status.doubt_trust_unless(host.root, stamp(home("trusted.json")))
    was_paused = conversation.status.is_paused
    if is_control:
        from router.hook.controls import answer_control

        reply = answer_control(prompt)
    else:
        reply = route(prompt)
    if conversation.status.is_paused != was_paused and not file.save():
        return Reply(answer="That failed: the conversation's record could not be saved. Is the disk full?")
    reply.later_work = prompt.later_work
    if not is_control and not was_paused:
        stopwatch.lap("scoring")
        reply.notices += slowness_warning(stopwatch)
        reply.later_work.append(lambda: record(*reply.outcome, stopwatch.seconds))
    return reply
