"""From a message to the skills that are named: one for each task, close rivals, or none."""

from router.index.library import Library
from router.jobs.kinds import Chances
from router.jobs.turns import silence_rule
from router.language.request import Request
from router.language.rules import names_called, reason_for_silence
from router.language.tasks import parts_of
from router.scoring.bands import USE, by_band, reason_for_caution
from router.scoring.curves import Candidate
from router.scoring.query import Context, Query
from router.scoring.ranking import rank

# A skill this near the best, with at least this score, is left for the model to choose instead.
RIVAL_GAP, RIVAL = 2, 3.5
MOST_NAMED = 3
PART_FINALISTS = 3
# Where no skill scores this much for the whole message, its parts are not worth the time.
SOME_TASK = 3
# Every part of a message is one more chance to be wrong, so a part that fires alone needs more.
LONE_PART = 7
# From here, an installed skill is too likely to be the right one for another to be offered.
NEAR_MISS = 4
LEADERS = 5


class Decision:
    def __init__(self, reason: str, query: Query, ranking: list[Candidate]) -> None:
        self.reason = reason
        self.query = query
        self.ranking = ranking
        self.picks: list[Candidate] = []  # One for each task. The first leads the ranking.
        self.rivals: list[Candidate] = []  # Of the first pick.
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


def decide(request: Request, context: Context, library: Library, attended: bool = True) -> Decision:
    query, ranking = rank(request, context, library)
    if rule := rule_against(request, query.jobs, library):
        return Decision(rule, query, ranking)
    picks = _picks(request, context, library, ranking, attended)
    names = [pick.name for pick in picks]
    rivals = _rivals(ranking, attended) if picks and picks[0] in ranking else []
    ranking = picks + [candidate for candidate in ranking if candidate.name not in names]
    decision = Decision(by_band(ranking, attended)[1], query, ranking)
    decision.picks = picks
    decision.rivals = [rival for rival in rivals if rival.name not in names][: MOST_NAMED - len(picks)]
    if not ranking and not library.is_complete:
        decision.reason = "the index is still being built"
    elif query.left_out and not picks:
        decision.reason = f"{query.left_out}; of the rest, {decision.reason}"
    decision.is_uncovered = not query.left_out and decision.score < NEAR_MISS
    return decision


def _picks(
    request: Request, context: Context, library: Library, ranking: list[Candidate], attended: bool
) -> list[Candidate]:
    """The skill for the whole message, then one for each task in it that none so far would serve."""
    picks = ranking[:1] if by_band(ranking, attended)[0] else []
    for part in map(Request, parts_of(request) if ranking and ranking[0].score >= SOME_TASK else ()):
        if not reason_for_silence(part):
            own = rank(part, context, library, PART_FINALISTS)[1]
            if by_band(own, attended)[0] and not any(_serves(pick, own) for pick in picks):
                picks.append(own[0])
    if len(picks) == 1 and picks[0] not in ranking and picks[0].score < LONE_PART:
        return []
    return picks[:MOST_NAMED]


def _serves(pick: Candidate, ranking: list[Candidate]) -> bool:
    near = [other for other in ranking if ranking[0].score - other.score <= RIVAL_GAP]
    return any(other.name == pick.name or other.profile.is_copy_of(pick.profile) for other in near)


def _rivals(ranking: list[Candidate], attended: bool) -> list[Candidate]:
    least, kept = max(RIVAL, ranking[0].score - RIVAL_GAP), ranking[:1]
    for other in ranking[1:]:
        is_withheld = other.manual_only or (other.score < USE and reason_for_caution(other.profile, attended))
        if other.score >= least and not is_withheld and not any(other.profile.is_copy_of(k.profile) for k in kept):
            kept.append(other)
    return kept[1:]


def rule_against(request: Request, jobs: Chances, library: Library) -> str:
    """The never-activate rule that applies, or ""."""
    named = next(filter(None, map(library.find, names_called(request))), None)
    rule = silence_rule(request, jobs)
    return rule or (f"the message names the skill {named.name} itself" if named else "")
