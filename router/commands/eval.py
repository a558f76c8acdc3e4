"""`sm eval`."""

import math
import sys
from dataclasses import asdict
from typing import BinaryIO

import click

from router.commands.common import current_scorer, host_options, json_option, report, skill_names, warn
from router.doctor.eval_files import LARGEST_FILE, read_cases
from router.doctor.evaluation import result_lines, run_cases
from router.hosts.host import Host
from router.rules.book import read_rules


@click.command("eval")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--skill",
    "name",
    shell_complete=skill_names,
    help="The skill for cases that name none. Default: FILE's skill_name, or the skill that holds FILE.",
)
@click.option("--threshold", type=click.FloatRange(0, 100), default=0.8, help="The share that must pass [0.8].")
@host_options
@json_option
def evaluate(file: BinaryIO, name: str | None, threshold: float, host: Host, as_json: bool) -> None:
    """Run trigger tests against the installed skills. Exits 1 if too few pass.

    FILE is skill-creator's evals.json or its [{"query", "should_trigger"}], or JSON Lines or CSV of message and
    skill. To accept any of several skills, give a list, or put | between the names.

    Example: sm eval evals/triggers.json --skill slide-deck --root ./skills
    """
    if math.isnan(threshold):
        raise click.UsageError("--threshold must be a number")
    if threshold > 1:  # A percentage.
        threshold /= 100
    cases = read_cases(file.read(LARGEST_FILE + 1), file.name)
    for problem in read_rules(host).problems:
        warn(problem.text)
    results = run_cases(cases, name or "", host, current_scorer(host))

    passed = sum(result.passed for result in results)
    rate = passed / len(results)
    facts = {
        "total": len(results),
        "passed": passed,
        "rate": rate,
        "threshold": threshold,
        "ok": rate >= threshold,
        "cases": [asdict(result) for result in results],
    }
    report(as_json, facts, result_lines(results, threshold))
    if rate < threshold:
        sys.exit(1)
