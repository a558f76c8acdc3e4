"""Routes a past conversation as the hook would, with today's skills, and judges the real invocations."""

import functools
import os

from router.hosts import agent_named
from router.hosts.host import Agent
from router.index.library import open_after_building
from router.index.profile import Profile
from router.jobs.turns import ONLY_AN_ANSWER, Message, is_short, read_message
from router.language.never_activate import is_host_traffic, slash_command
from router.language.request import Request, accepted_offer
from router.learning.history import read_history
from router.learning.memory import Background
from router.replay.outcomes import Outcome, Replayed, Sample, Use, Verdict
from router.replay.reading import Exchange, Invocation, read_exchanges
from router.replay.transcript_files import Source
from router.rules.book import RuleBook, read_rules
from router.scoring.decision import Decision
from router.scoring.query import Context
from router.scoring.scorer import Scorer
from router.scoring.under_rules import decide_under
from router.session.conversation import Conversation, checksum
from router.session.personal import personal_scorer
from router.text import first_word, printable

LONGEST_EXAMPLE = 240
_CONTROLS = ("sm", "skill")
_CALLS_A_SKILL = ("names_a_skill", "picks_a_skill")
_ASKS_FOR_NOTHING = ("chat", "no_request", "too_short", ONLY_AN_ANSWER)


class _SampledBackground(Background):
    """Keeps what is added, for the process that holds the project's whole background."""

    def __init__(self, start: Background) -> None:
        self.messages = start.messages
        self.stems = dict(start.stems)
        self.cosines = dict(start.cosines)
        self.latest = list(start.latest)
        self.samples: list[Sample] = []

    def add(self, message: str, stems: list[str], cosines: dict[str, float]) -> None:
        super().add(message, stems, cosines)
        self.samples.append(Sample(message, stems, cosines))


def replay_batch(sources: list[Source], start: Background, since: str) -> list[Replayed]:
    """For conversations of one project, oldest first. Messages from before `since` are only context."""
    background = _SampledBackground(start)
    results = []
    for source in sources:
        background.samples = []
        try:
            exchanges = read_exchanges(source.path, source.host)
        except OSError as error:
            results.append(Replayed(source, problem=f"{source.path} cannot be read: {error.strerror}"))
            continue
        wanted = [exchange for exchange in exchanges if not exchange.at or exchange.at >= since]
        outcomes = _open_replayer(source.host, source.folder).replay(wanted, background)
        results.append(Replayed(source, outcomes, background.samples))
    return results


@functools.lru_cache(maxsize=8)  # Batch after batch uses the same library.
def _open_replayer(host_name: str, folder: str) -> "_Replayer":
    host = agent_named(host_name, folder)
    conversation = Conversation()
    library = open_after_building(host, uses_workers=False)
    scorer = personal_scorer(host, library, read_history(), conversation)
    return _Replayer(host, conversation, scorer, read_rules(host, caches=False))


class _Replayer:
    def __init__(self, host: Agent, conversation: Conversation, scorer: Scorer, rules: RuleBook) -> None:
        self._host = host
        self._conversation = conversation  # The scorer's gate reads it.
        self._scorer = scorer
        self._rules = rules
        self._find = functools.cache(self._look_up)
        self._named: list[str] = []  # So far in this conversation.

    def replay(self, exchanges: list[Exchange], background: Background) -> list[Outcome]:
        self._scorer.memory.background = background
        self._named = []
        return [self._route(exchange) for exchange in exchanges if not is_host_traffic(exchange.typed)]

    def _route(self, exchange: Exchange) -> Outcome:
        command = self._command_in(exchange.typed)
        text = first_word(exchange.typed)[1] if command else exchange.typed
        request = Request(text)
        last_reply = exchange.last_reply if is_short(request) and not command else ""
        offer = accepted_offer(request, last_reply)
        if offer:
            text += f"\n{offer.written}"
        message = read_message(offer or request, last_reply)
        identity = exchange.at, checksum(exchange.typed)
        outcome = Outcome(identity, _example(message.request), bool(command), reason=message.silence)

        self._conversation.progress.touched = exchange.touched_files
        decision = None
        if not command or self._find(command):
            context = Context(exchange.recent_files, exchange.earlier_messages, last_reply)
            decision = self._decide(text, message, context, exchange.is_attended)
        if decision:
            self._take_decision(decision, exchange, outcome)
        self._judge_invocations(exchange, command, message, outcome)
        if decision and outcome.uses and outcome.uses[0].verdict in (Verdict.CAUGHT, Verdict.MISSED):
            learnt = self._scorer.memory.learnt
            outcome.terms = learnt.hashed(decision.query.texts)
            outcome.whole_term = learnt.hash(decision.query.whole)
        if not command:
            self._named += outcome.named + outcome.rivals
        return outcome

    def _decide(self, text: str, message: Message, context: Context, is_attended: bool) -> Decision | None:
        """None for chat, which is not scored unless a rule asks for a skill."""
        is_chat = message.silence not in ("", ONLY_AN_ANSWER)
        firings = self._rules.fired_by(text, [] if is_chat else context.files)
        if is_chat and all(firing.rule.is_never for firing in firings):
            return None
        return decide_under(firings, message, context, self._scorer, is_attended)

    def _command_in(self, typed: str) -> str:
        word = first_word(typed)[0]
        name = word.removeprefix(self._host.sigil)
        if name != word and (name in _CONTROLS or self._find(name)):
            return name
        return slash_command(typed)

    def _take_decision(self, decision: Decision, exchange: Exchange, outcome: Outcome) -> None:
        is_background = decision.query.texts and decision.action != "use" and not outcome.is_command
        if is_background and self._scorer.library.view.learns:
            self._scorer.add_to_background(decision.scored)
        outcome.score = decision.score
        outcome.reason = decision.reason.code
        outcome.rules = {name: str(rule) for name, rule in decision.rules.items()}
        outcome.ruled_out = decision.ruled_out
        outcome.named = [pick.name for pick in decision.picks if not self._is_loaded(pick.profile, exchange)]
        if decision.skill in outcome.named:
            outcome.rivals = [one.name for one in decision.rivals if not self._is_loaded(one.profile, exchange)]
        elif decision.skill:
            outcome.reason = "loaded"

    def _judge_invocations(self, exchange: Exchange, command: str, message: Message, outcome: Outcome) -> None:
        invocations = exchange.invocations
        if command:
            invocations = [Invocation(command, exchange.at), *invocations]
        for invocation in invocations:
            profile = self._find(invocation.name)
            if not profile or any(use.skill == profile.name for use in outcome.uses):
                continue
            # Only the first answers the request, and none does once a command has said what to do.
            is_first = (
                invocation is invocations[0] if command else not outcome.uses and not exchange.work_came_first
            )
            verdict = self._verdict(profile, exchange, outcome, is_first)
            is_teachable = bool(profile.entry.path and outcome.request) and not message.silence
            outcome.uses.append(Use(profile.name, invocation.at or exchange.at, verdict, is_teachable))

    def _verdict(self, profile: Profile, exchange: Exchange, outcome: Outcome, is_first: bool) -> Verdict:
        if self._is_among(profile, exchange.suggested):
            return Verdict.SUGGESTED
        if not is_first or self._is_loaded(profile, exchange):
            return Verdict.LATER_STEP
        if outcome.reason in _ASKS_FOR_NOTHING:
            return Verdict.NO_REQUEST
        if outcome.reason in _CALLS_A_SKILL:
            return Verdict.CALLED_BY_NAME
        if self._scorer.gate.barrier(profile) or self._is_among(profile, outcome.ruled_out):
            return Verdict.BARRED
        # A skill that was named earlier would have been at hand.
        was_named = self._is_among(profile, outcome.named + outcome.rivals + self._named)
        return Verdict.CAUGHT if was_named else Verdict.MISSED

    def _is_loaded(self, profile: Profile, exchange: Exchange) -> bool:
        if "forks" in profile.traits and self._host.can_fork:
            return False
        return self._is_among(profile, exchange.loaded)

    def _is_among(self, profile: Profile, names: list[str]) -> bool:
        others = filter(None, map(self._find, names))
        return any(other.name == profile.name or other.is_twin_of(profile) for other in others)

    def _look_up(self, name: str) -> Profile | None:
        """By its name or, in a host that loads a skill by reading it, by its file."""
        library = self._scorer.library
        if name in _CONTROLS:
            return None
        if os.path.basename(name) != "SKILL.md":
            return library.find(name)
        by_path = next((entry.name for entry in library.entries() if entry.path == name), "")
        return library.find(by_path or os.path.basename(os.path.dirname(name)))


def _example(request: Request) -> str:
    """Without what was pasted, and cut between words."""
    line = printable(" ".join(request.written.split()))
    if len(line) <= LONGEST_EXAMPLE:
        return line
    return line[:LONGEST_EXAMPLE].rsplit(" ", 1)[0]
