"""Routes one message. Imports wait until they are needed, so that plain chat never opens the index."""

import os

from router.hook.replies import Reply
from router.hosts.agent import Agent
from router.jobs.turns import is_short, jobs_asked, silence_rule
from router.language.offers import accepted_offer
from router.language.request import Request
from router.language.rules import is_remark, reason_for_silence, slash_command
from router.session.conversation import Conversation
from router.session.hosts import transcript_of
from router.storage.home import home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.hook.turn import Turn
    from router.scoring.query import Query


def route(prompt: str, host: Agent, conversation: Conversation, transcript: str, discovers: bool) -> Reply:
    request, typed = Request(prompt), slash_command(prompt)
    if typed:
        note_typed_command(typed, prompt.partition(typed)[2], host, conversation, transcript)
    last_reply = transcript_of(host, transcript, conversation).last_reply() if is_short(request) else ""
    request = accepted_offer(request, last_reply) or request
    # The job model can overrule the plain rules, so it is asked before they silence a message.
    if reason := reason_for_silence(request) and silence_rule(request, jobs_asked(request, last_reply)):
        conversation.remember(prompt, reason, [])
        if not typed and not is_remark(request):
            conversation.correctable = "", []
        return Reply()
    from router.hook.notes import conditional_note
    from router.hook.turn import Turn
    from router.hook.verdicts import await_verdict, leave_out_loaded, settle_note
    from router.scoring.decision import decide

    turn = Turn(host, conversation, transcript)
    settle_note(turn)
    attended = host.is_attended(conversation.looks_attended)
    may_interrupt = attended and turn.library.is_complete
    decision = decide(request, turn.context(reply=last_reply), turn.library, attended)
    turn.remember(prompt, decision, is_remark(request) and not decision.skill)
    turn.add_to_background(decision)
    leave_out_loaded(turn, decision)
    reply = Reply()
    if decision.skill:
        await_verdict(turn, decision)
        reply = Reply(decision.notice, conditional_note(decision, host))
        reply.outcome = decision.action, decision.skill
    elif may_interrupt and decision.is_uncovered:
        reply = _offer(request, decision.query, turn, discovers) or reply
    reply.notices += _advice(turn, may_interrupt)
    return reply


def _offer(request: Request, query: "Query", turn: "Turn", discovers: bool) -> Reply | None:
    from router.hook.offer_new_skill import offer_new_skill

    if (offer := offer_new_skill(request, query, turn)) or not discovers:
        return offer
    from router.hook.offer_package import suggest_package

    return suggest_package(request, query, turn)


def _advice(turn: "Turn", may_interrupt: bool) -> list[str]:
    from router.hook.notices import unreported

    lines = unreported(turn.library.problems())
    if may_interrupt and not os.path.exists(home("cache", "reviewed", turn.library.view.digest)):
        from router.doctor.new_skills import review_newcomers

        lines += review_newcomers(turn.library, turn.host.key)
    return lines


def note_typed_command(name: str, arguments: str, host: Agent, conversation: Conversation, transcript: str) -> None:
    """`/name REQUEST` answers its own request, and `/name` the message before, unless work on that has begun."""
    from router.hook.turn import Turn
    from router.scoring.query import Context, Query

    turn = Turn(host, conversation, transcript)
    request = Request(arguments)
    terms = Query(request, Context(), turn.library, jobs_asked(request)).texts
    if terms:
        turn.expect_invocation(terms)
    turn.note_invocation(name, bool(terms) or (turn.follows_last_request and not conversation.used_tools))
