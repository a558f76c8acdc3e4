"""A decision under the rules that people wrote: `always` adds a skill, `never` bars one, and `never` wins."""

from router.index.profile import Profile
from router.jobs.turns import Message
from router.rules.book import RuleBook
from router.rules.matching import RECENT_FILE, Firing
from router.scoring.curves import MOST_POINTS, Candidate
from router.scoring.decision import Decision, decide
from router.scoring.gate import Gate
from router.scoring.match import Match
from router.scoring.query import Context
from router.scoring.reasons import Barrier, Reason
from router.scoring.scorer import USE, Scorer

# Each skill that is named is loaded whole, so even rules get only so many.
MOST_RULED = 8
_NOT_A_MESSAGE = ("host_traffic", "slash_command")
Ruled = dict[str, tuple[Profile, Firing]]  # By the skill's name.


def decide_with_rules(
    text: str, message: Message, context: Context, scorer: Scorer, rules: RuleBook, attended: bool = True
) -> Decision:
    """`text` is the message as it was typed."""
    return decide_under(rules.fired_by(text, context.files), message, context, scorer, attended)


def decide_under(
    firings: list[Firing], message: Message, context: Context, scorer: Scorer, attended: bool
) -> Decision:
    if message.silence in _NOT_A_MESSAGE:
        firings = []
    elif message.silence:
        # A word in "thanks" or "ok, ship it" was asked for. A file that happens to be open was not.
        firings = [firing for firing in firings if firing.rule.is_never or firing.trigger != RECENT_FILE]
    never = _by_skill([firing for firing in firings if firing.rule.is_never], scorer)
    always = _by_skill([firing for firing in firings if not firing.rule.is_never], scorer)
    if never:
        scorer = Scorer(scorer.library, _RuledGate(scorer.gate, never), scorer.memory)
    decision = decide(message, context, scorer, attended)

    barriers = {name: scorer.gate.barrier(profile) for name, (profile, _) in always.items()}
    _put_first({name: ruled for name, ruled in always.items() if not barriers[name]}, decision)
    for name, (_, firing) in always.items():
        if barriers[name] and name not in never:
            facts = {"skill": name, "place": firing.rule.place, "barrier": barriers[name]}
            decision.reason = Reason("rule_is_barred", reason=decision.reason, **facts)
    for name, (_, firing) in never.items():
        decision.ruled_out.append(name)
        if name != decision.barred:
            barrier = Barrier("ruled_out", place=firing.rule.place)
            decision.reason = Reason("also_barred", reason=decision.reason, skill=name, barrier=barrier)
    if always:
        decision.is_uncovered = False
    return decision


def _by_skill(firings: list[Firing], scorer: Scorer) -> Ruled:
    """The strongest for each installed skill."""
    ruled: Ruled = {}
    for firing in sorted(firings, key=_standing):
        if profile := scorer.library.find(firing.rule.skill):
            ruled.setdefault(profile.name, (profile, firing))
    return ruled


def _standing(firing: Firing) -> tuple[bool, int]:
    return firing.trigger == RECENT_FILE, firing.rule.priority


class _RuledGate(Gate):
    def __init__(self, gate: Gate, never: Ruled) -> None:
        self._gate = gate
        self._never = never

    def barrier(self, profile: Profile) -> Barrier | None:
        for barred, firing in self._never.values():
            if barred.name == profile.name or barred.is_twin_of(profile):
                return Barrier("ruled_out", place=firing.rule.place)
        return self._gate.barrier(profile)

    def is_muted(self, name: str) -> bool:
        return self._gate.is_muted(name)


def _put_first(always: Ruled, decision: Decision) -> None:
    """The scorer's own picks follow, for the message may hold other tasks."""
    if not always:
        return
    scored = {candidate.name: candidate for candidate in decision.ranking}
    certain = [scored.get(name) or _unscored(profile, decision) for name, (profile, _) in always.items()]
    certain.sort(key=lambda pick: (_standing(always[pick.name][1]), -pick.score))
    certain = certain[:MOST_RULED]
    for pick in certain:
        _make_certain(pick)
        firing = always[pick.name][1]
        decision.rules[pick.name] = Reason(f"rule_{firing.trigger}", place=firing.rule.place)

    others = [pick for pick in decision.picks if not any(_is_same(pick, other) for other in certain)]
    decision.picks = certain + others
    decision.rivals = []
    decision.ranking = decision.picks + [other for other in decision.ranking if other not in decision.picks]
    decision.barred = ""
    reasons = [
        Reason("ruled", skill=pick.name, score=pick.score, rule=decision.rules[pick.name]) for pick in certain
    ]
    decision.reason = reasons[0]
    for reason in reasons[1:]:
        decision.reason = Reason("and", reason=decision.reason, other=reason)


def _unscored(profile: Profile, decision: Decision) -> Candidate:
    candidate = Candidate(Match(decision.query, profile), False)
    candidate.points = dict.fromkeys(MOST_POINTS, 0.0)
    return candidate


def _make_certain(pick: Candidate) -> None:
    """A rule is a full trigger, and vouches for as much intent as it takes to reach the bar."""
    trigger = float(MOST_POINTS["trigger"])
    pick.points = {**pick.points, "trigger": trigger, "intent": max(pick.points["intent"], USE - trigger)}
    pick.score = pick.exact_score = round(sum(pick.points.values()), 1)


def _is_same(pick: Candidate, other: Candidate) -> bool:
    return pick.name == other.name or pick.profile.is_twin_of(other.profile)
