"""Routes one message."""

from router.hook.replies import Reply
from router.hook.warnings import Stopwatch
from router.hosts.host import Agent
from router.jobs.turns import ONLY_AN_ANSWER, is_short, read_message
from router.language.never_activate import is_remark, slash_command
from router.language.request import accepted_offer, read_request
from router.rules import rule_files
from router.scoring.reasons import Reason
from router.session.claude_transcript import ClaudeTranscript
from router.session.conversation import Conversation, LastMessage
from router.session.transcript import Transcript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from router.rules.book import RuleBook

MOST_PROBLEMS_TOLD = 5


class Prompt:
    """What the user typed, and where."""

    def __init__(
        self,
        text: str,
        host: Agent,
        conversation: Conversation,
        transcript: str,
        discovers: bool,
        stopwatch: Stopwatch,
    ) -> None:
        self.text = text
        self.host = host
        self.conversation = conversation
        self.transcript = _reader_for(host)(transcript, conversation)
        self.discovers = discovers
        self.stopwatch = stopwatch
        self.later_work: list[Callable[[], None]] = []  # For after the reply.


def _reader_for(host: Agent) -> type[Transcript]:
    if host.name == "claude":
        return ClaudeTranscript
    from router.session.other_transcripts import READERS

    return READERS[host.name]


def route(prompt: Prompt) -> Reply:
    conversation = prompt.conversation
    if conversation.status.is_paused:
        conversation.last = LastMessage(prompt.text, Reason("paused"))
        return Reply()

    if not rule_files(prompt.host):
        return _route(prompt, None)
    from router.rules.book import read_rules  # Only those who have rules pay for them.

    rules = read_rules(prompt.host, conversation.status.is_trusted)
    conversation.status.is_trusted = rules.found_trust
    reply = _route(prompt, rules)
    problems = rules.untold_problems()
    if len(problems) > MOST_PROBLEMS_TOLD:
        problems[MOST_PROBLEMS_TOLD:] = ["more rules have problems; sm doctor lists them."]
    reply.notices += [f"skill-matcher: {problem}" for problem in problems]
    return reply


def _route(prompt: Prompt, rules: "RuleBook | None") -> Reply:
    conversation = prompt.conversation
    request = read_request(prompt.text)
    last_reply = prompt.transcript.last_reply() if is_short(request) else ""
    offer = accepted_offer(request, last_reply)
    message = read_message(offer or request, last_reply)
    text = f"{prompt.text}\n{offer.written}" if offer else prompt.text
    command = slash_command(prompt.text)
    firings = None
    is_chat = message.silence not in ("", ONLY_AN_ANSWER) and not command
    if is_chat and rules:
        firings = rules.fired_by(text, [])
    if is_chat and all(firing.rule.is_never for firing in firings or []):
        conversation.last = LastMessage(prompt.text, Reason(message.silence))
        if not is_remark(message.request):
            conversation.corrections.request = "", []
        return Reply()

    # Plain chat has returned by now, without loading the scorer or opening the index.
    from router.hook import notes, verdicts

    turn = verdicts.open_turn(prompt)
    if command:
        verdicts.note_typed_command(turn, command, prompt.text.partition(command)[2])
        conversation.last = LastMessage(prompt.text, Reason("slash_command"))
        return Reply()

    verdicts.settle_note(turn)
    if rules and firings is None:
        firings = rules.fired_by(text, turn.context().files)
    decision = turn.decide(message, last_reply, firings or [])
    turn.remember(decision, is_remark(message.request) and not decision.skill)
    turn.add_to_background(decision)
    verdicts.leave_out_loaded(turn, decision)

    reply = Reply()
    if decision.skill:
        verdicts.await_verdict(turn, decision)
        reply = Reply(decision.notice, notes.conditional_note(decision, turn))
    elif turn.may_interrupt and decision.is_uncovered:
        from router.hook.offer_new_skill import make_offer

        reply = make_offer(message.request, decision.query, turn)
    reply.decision = decision
    reply.notices += notes.advice(turn)
    return reply
