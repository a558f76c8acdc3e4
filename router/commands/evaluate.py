"""`sm eval`."""

import math
import os
import sys
from typing import TYPE_CHECKING, BinaryIO

import click

from router.commands.common import current_library, host_options, json_option, report, skill_names
from router.errors import UserError
from router.hosts.host import Host
from router.text import count, shortened

if TYPE_CHECKING:
    from router.doctor.trigger_tests import Case
    from router.index.library import Library
    from router.index.profile import Profile

MOST_PASSES_SHOWN = 40


@click.command("eval")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--skill",
    "name",
    shell_complete=skill_names,
    help="The skill that should_trigger refers to. Default: the one that holds FILE.",
)
@click.option("--threshold", type=click.FloatRange(0, 100), default=0.8, help="The share that must pass [0.8].")
@host_options
@json_option
def evaluate(file: BinaryIO, name: str | None, threshold: float, host: Host, as_json: bool) -> None:
    """Run trigger tests against the installed skills. Exits 1 if too few pass.

    FILE is skill-creator's [{"query", "should_trigger"}], or JSON Lines or CSV of message and skill.

    Example: sm eval evals/triggers.json --skill slide-deck --root ./skills
    """
    from router.doctor.trigger_tests import LARGEST_FILE, read_cases

    if math.isnan(threshold):
        raise click.UsageError("--threshold must be a number")
    cases = read_cases(file.read(LARGEST_FILE + 1), file.name)
    library = current_library(host)
    if name:
        name = _require(name, library, host).name
    elif any(case.skill == "" for case in cases):
        name = _skill_holding(file.name, library)
    results = [_run(case, name or "", library, host, file.name) for case in cases]
    passed = sum(1 for result in results if result["passed"])
    needed = threshold / 100 if threshold > 1 else threshold
    is_enough = passed / len(cases) >= needed
    shown = [result for result in results if not result["passed"] or len(results) <= MOST_PASSES_SHOWN]
    # Rounded down, so that a rate just under the threshold never prints as equal to it.
    summary = f"{passed:,} of {count(len(cases), 'case')} passed ({100 * passed // len(cases)}%)"
    facts = {
        "total": len(cases),
        "passed": passed,
        "rate": passed / len(cases),
        "threshold": needed,
        "ok": is_enough,
    }
    lines = [
        *map(_line, shown),
        f"{summary}, {'which meets' if is_enough else 'under'} the threshold of {needed * 100:g}%.",
    ]
    report(as_json, facts | {"cases": results}, lines)
    sys.exit(not is_enough)


def _skill_holding(path: str, library: "Library") -> str:
    skills = [entry for entry in library.entries() if entry.path and not entry.is_command]
    real = os.path.realpath(path)
    holders = [e for e in skills if real.startswith(os.path.realpath(os.path.dirname(e.path)) + os.sep)]
    if len(holders or skills) != 1:
        raise UserError(f"{path} does not say which skill it tests, and is in no installed one. Give --skill NAME.")
    return (holders or skills)[0].name


def _require(name: str, library: "Library", host: Host) -> "Profile":
    from router.catalog.catalogue import Listing

    if not library.find(name.removeprefix("/")):
        Listing(host).require(name.removeprefix("/"))  # Only the catalogue knows why a skill cannot load.
    return library.require(name)


def _run(case: "Case", default: str, library: "Library", host: Host, label: str) -> dict[str, object]:
    from router.language.request import Request
    from router.scoring.decision import decide
    from router.scoring.query import Context

    try:
        meant = None if case.skill is None else _require(case.skill or default, library, host)
    except UserError as error:
        raise UserError(f"{label}, {case.place}: {error}") from error
    decision = decide(Request(case.message), Context(), library)
    fired = [pick.profile for pick in decision.picks]
    is_meant = any(meant is None or profile.name == meant.name or profile.is_twin_of(meant) for profile in fired)
    return {
        "message": case.message,
        "skill": meant and meant.name,
        "should_trigger": case.should_fire,
        "fired": decision.skill,
        "score": decision.score,
        "reason": decision.reason,
        "passed": is_meant == case.should_fire,
    }


def _line(result: dict[str, object]) -> str:
    message = shortened(" ".join(str(result["message"]).split()), 80)
    fired = f"{result['fired']} ({result['score']})" if result["fired"] else ""
    if result["passed"]:
        return f'hit   "{message}": {fired or "silent"}'
    if not result["should_trigger"]:
        return f'FALSE "{message}": taken by {fired}'
    return f'MISS  "{message}": wanted {result["skill"]}; ' + (
        f"taken by {fired}" if fired else f"silent: {result['reason']}"
    )
