"""From a message to the skills that are named: one for each task, close rivals, or none."""

from router.index.library import Library
from router.jobs.turns import Message, jobs_asked
from router.language.never_activate import names_called, silence_rule_for
from router.language.request import Request, parts_of
from router.language.terms import stems, words
from router.scoring.curves import Candidate
from router.scoring.match import mass
from router.scoring.query import Context
from router.scoring.reasons import Reason
from router.scoring.scorer import NAMED, USE, Ranking, Scorer, caution_against, outcome_of

# A skill this near the best, with at least this score, is left for the model to choose instead.
RIVAL_GAP, RIVAL = 2, 3.5
MOST_NAMED = 3
PART_SHORTLISTED = 3
# Where no skill scores this much for the whole message, its parts are not worth the time.
SOME_TASK = 3
# Every part of a message is one more chance to be wrong, so a part that fires alone needs more.
LONE_PART = 7
# A part is a pick's own task, and is not scored again, if that skill's name and description hold this much of it.
COVERED = 0.5
# From here, an installed skill is too likely to be the right one for another to be offered.
NEAR_MISS = 4
LEADERS = 5


class Decision:
    def __init__(self, reason: Reason, scored: Ranking, ranking: list[Candidate]) -> None:
        self.reason = reason
        self.scored = scored  # The message as a whole.
        self.query = scored.query
        self.ranking = ranking
        self.picks: list[Candidate] = []  # One for each task. The first leads the ranking.
        self.rivals: list[Candidate] = []  # Of the first pick.
        self.barred = ""  # The skill that would have led, if the reason tells of one.
        self.rules: dict[str, Reason] = {}  # The `always` rule behind each pick that has one.
        self.ruled_out: list[str] = []  # The skills that a `never` rule has barred.
        self.is_forced = False
        self.is_uncovered = False  # A request that no installed skill fits, not even one that is withheld.

    @property
    def action(self) -> str:
        if not self.picks:
            return "none"
        return "use" if self.is_forced or self.picks[0].score >= USE else "hint"

    @property
    def skill(self) -> str | None:
        return self.picks[0].name if self.picks else None

    @property
    def also(self) -> list[str]:
        return [pick.name for pick in self.picks[1:]]

    @property
    def alternatives(self) -> list[str]:
        return [rival.name for rival in self.rivals]

    @property
    def score(self) -> float:
        return self.ranking[0].score if self.ranking else 0.0

    @property
    def leaders(self) -> list[Candidate]:
        """As much of the ranking as is reported."""
        return self.ranking[:LEADERS]

    @property
    def notice(self) -> str:
        """The line that the user sees."""
        names = ", ".join([pick.name for pick in self.picks])
        rivals = f" (or {', '.join(self.alternatives)})" if self.rivals else ""
        lines = {"use": f"Using skill: {names}{rivals}", "hint": f"Hint: {names} — invoking{rivals}"}
        return lines.get(self.action, "")


def decide(message: Message, context: Context, scorer: Scorer, attended: bool = True) -> Decision:
    """By the scores alone. under_rules.py adds the rules that people wrote."""
    whole = scorer.rank(message, context)
    if rule := rule_against(message, scorer.library):
        return Decision(rule, whole, whole.candidates)

    picks = _picks(message.request, context, scorer, whole.candidates, attended)
    names = [pick.name for pick in picks]
    ranking = picks + [candidate for candidate in whole.candidates if candidate.name not in names]
    if ranking:
        reason = Reason(outcome_of(ranking[0], attended), skill=ranking[0].name, score=ranking[0].score)
    else:
        reason = Reason("no_candidate" if scorer.library.is_complete else "building")
    decision = Decision(reason, whole, ranking)
    if whole.barred and not picks and reason.code != "building":
        barrier = scorer.gate.barrier(whole.barred)
        decision.reason = Reason("best_is_barred", skill=whole.barred.name, barrier=barrier, rest=reason)
        decision.barred = whole.barred.name
    decision.picks = picks
    if picks and picks[0] in whole.candidates:
        rivals = [rival for rival in _rivals(whole.candidates, attended) if rival.name not in names]
        decision.rivals = rivals[: MOST_NAMED - len(picks)]
    decision.is_uncovered = not whole.barred and decision.score < NEAR_MISS
    return decision


def rule_against(message: Message, library: Library) -> Reason | None:
    """The never-activate rule that applies."""
    if message.silence:
        return Reason(message.silence)
    named = next(filter(None, map(library.find, names_called(message.request))), None)
    return Reason("names_a_skill", skill=named.name) if named else None


def _picks(
    request: Request, context: Context, scorer: Scorer, ranking: list[Candidate], attended: bool
) -> list[Candidate]:
    """The skill for the whole message, then one for each task in it that none so far would serve."""
    if not ranking or ranking[0].score < SOME_TASK:
        return []
    picks = ranking[:1] if outcome_of(ranking[0], attended) in NAMED else []
    for text in parts_of(request):
        if len(picks) == MOST_NAMED:
            break
        if picks and _covers(picks[0], text):
            continue
        part = Request(text)
        if silence_rule_for(part):
            continue
        own = scorer.rank(Message(part, jobs_asked(part, context.reply)), context, PART_SHORTLISTED).candidates
        if own and outcome_of(own[0], attended) in NAMED and not any(_serves(pick, own) for pick in picks):
            picks.append(own[0])
    if len(picks) == 1 and picks[0] not in ranking and picks[0].score < LONE_PART:
        return []
    return picks


def _covers(pick: Candidate, part: str) -> bool:
    said = set(stems(words(part)))
    weight = sum([term.weight for term in pick.match.query.stems if term.text in said])
    return mass([hit for hit in pick.match.headline if hit[0].text in said]) > COVERED * weight


def _serves(pick: Candidate, ranking: list[Candidate]) -> bool:
    near = [other for other in ranking if ranking[0].score - other.score <= RIVAL_GAP]
    return any(other.name == pick.name or other.profile.is_copy_of(pick.profile) for other in near)


def _rivals(ranking: list[Candidate], attended: bool) -> list[Candidate]:
    least = max(RIVAL, ranking[0].score - RIVAL_GAP)
    kept = ranking[:1]
    for other in ranking[1:]:
        is_withheld = other.manual_only or (other.score < USE and caution_against(other.profile, attended))
        if other.score < least or is_withheld:
            continue
        if not any(other.profile.is_copy_of(earlier.profile) for earlier in kept):
            kept.append(other)
    return kept[1:]
