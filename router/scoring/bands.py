"""What a score leads to."""

from router.catalog.entry import MANUAL_ONLY
from router.index.profile import Profile
from router.scoring.curves import Candidate

USE, HINT = 7, 5


def by_band(ranking: list[Candidate], attended: bool) -> tuple[bool, str]:
    """Whether the best skill is named, and why."""
    if not ranking:
        return False, "no skill shares a word or a job with the request"
    best = ranking[0]
    scored = f"{best.name} scores {best.score}"
    if best.score < HINT:
        return False, f"the best skill, {best.name}, scores {best.score}, which is under {HINT}"
    if best.manual_only:
        return False, f"{scored} but {MANUAL_ONLY}"
    if best.score >= USE:
        return True, f"{scored}, which is {USE} or more"
    if caution := reason_for_caution(best.profile, attended):
        return False, f"{scored}, and {caution} needs {USE}"
    return True, f"{scored}, which is {HINT} or more but under {USE}"


def reason_for_caution(profile: Profile, attended: bool) -> str:
    """A hint invokes, so it is withheld where a wrong guess costs more."""
    if not attended:
        return "an unattended run"
    return "a skill that acts on the outside world" if "outward" in profile.traits else ""
