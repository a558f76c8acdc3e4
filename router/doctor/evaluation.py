"""Runs trigger tests against a library, and words the results."""

from dataclasses import dataclass
from pathlib import Path

from router.catalog.names import name_on_disk
from router.doctor.eval_files import Case, CaseFile
from router.doctor.finding import named
from router.doctor.skill_files import file_findings
from router.errors import UserError
from router.hosts.host import Host
from router.hosts.trust import Trust
from router.index.library import Library
from router.index.profile import Profile
from router.jobs.turns import read_message
from router.language.request import Request
from router.rules.book import RuleBook, read_rules
from router.scoring.query import Context
from router.scoring.scorer import Scorer
from router.scoring.under_rules import decide_with_rules
from router.system.paths import realpath
from router.text import count, quoted

MOST_PASSES_SHOWN = 40
LONGEST_MESSAGE_SHOWN = 80


@dataclass(frozen=True)
class Result:
    message: str
    skill: str | None  # The first of `skills`.
    skills: list[str]  # Those that the case is about.
    should_trigger: bool
    fired: str | None
    score: float
    reason: str
    passed: bool


def run_cases(file: CaseFile, chosen_skill: str, host: Host, scorer: Scorer) -> list[Result]:
    """`chosen_skill`, if any, stands in the cases that name no skill."""
    library = scorer.library
    own_skill = None
    if chosen_skill:
        own_skill = _require(chosen_skill, host, library)
    elif any(case.means_own_skill for case in file.cases):
        own_skill = _skill_tested_by(file, host, library)

    rules = read_rules(host)
    results = []
    for case in file.cases:
        try:
            meant = [_require(name, host, library) for name in case.skills]
        except UserError as error:
            raise UserError(f"{file.label}, {case.place}: {error}") from error
        if own_skill and case.means_own_skill:
            meant = [own_skill]
        results.append(_run(case, meant, scorer, rules))
    return results


def _skill_tested_by(file: CaseFile, host: Host, library: Library) -> Profile:
    """The one that the file names, else the one whose folder holds it, else the only one."""
    if file.skill:
        try:
            return _require(file.skill, host, library)
        except UserError as error:
            raise UserError(f'{file.label}, "skill_name": {error}') from error
    skills = [entry for entry in library.entries() if entry.path and not entry.is_command]
    above = Path(realpath(file.label)).parents
    holders = [entry for entry in skills if Path(entry.path).parent.resolve() in above]
    candidates = holders or skills
    if len(candidates) != 1:
        raise UserError(
            f"{file.label} does not say which skill it tests, and is in no installed one. Give --skill NAME."
        )
    return library.require(candidates[0].name)


def _require(given: str, host: Host, library: Library) -> Profile:
    name = given.removeprefix("/")
    if profile := library.find(name):
        return profile
    for finding in file_findings(host, host.walk(), Trust(host)):
        if finding.is_error and name_on_disk(finding.path) == name:
            raise UserError(f"{named(name)} cannot load: {finding.problem} ({finding.path}).")
    return library.require(name)  # Raises, and suggests names that are near.


def _run(case: Case, meant: list[Profile], scorer: Scorer, rules: RuleBook) -> Result:
    decision = decide_with_rules(case.message, read_message(Request(case.message)), Context(), scorer, rules)
    fired = [pick.profile for pick in decision.picks]
    is_hit = any(_is_among(profile, meant) for profile in fired)
    if not meant:
        passed = not fired
    elif case.should_fire:
        passed = is_hit or (case.may_be_silent and not fired)
    else:
        passed = not is_hit
    names = [profile.name for profile in meant]
    return Result(
        message=case.message,
        skill=names[0] if names else None,
        skills=names,
        should_trigger=case.should_fire,
        fired=decision.skill,
        score=decision.score,
        reason=str(decision.reason),
        passed=passed,
    )


def _is_among(profile: Profile, others: list[Profile]) -> bool:
    return any(profile.name == other.name or profile.is_twin_of(other) for other in others)


def result_lines(results: list[Result], threshold: float) -> list[str]:
    shown = results
    if len(results) > MOST_PASSES_SHOWN:
        shown = [result for result in results if not result.passed]
    passed = sum(result.passed for result in results)
    # Rounded down, so that a rate just under the threshold never prints as equal to it.
    summary = f"{passed:,} of {count(len(results), 'case')} passed ({100 * passed // len(results)}%)"
    verdict = "which meets" if passed / len(results) >= threshold else "under"
    return [*map(_line, shown), f"{summary}, {verdict} the threshold of {threshold * 100:g}%."]


def _line(result: Result) -> str:
    message = quoted(" ".join(result.message.split()), LONGEST_MESSAGE_SHOWN)
    taker = f"{named(result.fired)} ({result.score})" if result.fired else ""
    if result.passed:
        return f"hit   {message}: {taker or 'silent'}"
    if not result.should_trigger:
        return f"FALSE {message}: taken by {taker}"
    outcome = f"taken by {taker}" if taker else f"silent: {result.reason}"
    return f"MISS  {message}: wanted {' or '.join(map(named, result.skills))}; {outcome}"
