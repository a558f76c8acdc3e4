"""`sm match`."""

import json
import sys
from typing import Any

import click

from router.commands.common import current_scorer, host_options, json_option, report, warn
from router.errors import UserError
from router.hosts.host import Host
from router.hosts.trust import Trust
from router.jobs.turns import read_message
from router.language.request import Request
from router.rules.book import RuleBook, read_rules
from router.scoring.decision import Decision
from router.scoring.explain import evidence_lines, points_line
from router.scoring.query import Context
from router.scoring.scorer import Scorer
from router.scoring.under_rules import decide_with_rules


@click.command()
@click.argument("words", metavar="MESSAGE", nargs=-1)
@click.option("--batch", is_flag=True, help='Read JSON Lines of {"message", "recent_files", "recent_messages"}.')
@host_options
@json_option
def match(words: tuple[str, ...], batch: bool, host: Host, as_json: bool) -> None:
    """Show what the hook would do with a message, and why. Records nothing.

    Example: sm match "write the release notes for 2.1"
    """
    if batch == bool(words):
        raise click.UsageError("give either a MESSAGE or --batch")
    if batch and sys.stdin is None:
        raise UserError("--batch reads its messages from standard input, which is closed.")
    scorer = current_scorer(host)
    rules = read_rules(host)
    if batch:
        for number, line in enumerate(sys.stdin.buffer, 1):
            if line.strip():
                report(True, _facts(_decide(_case(line, number), scorer, rules)), [])
    else:
        decision = _decide({"message": " ".join(words)}, scorer, rules)
        report(as_json, _facts(decision), _lines(decision, Trust(host)))
    for problem in rules.problems:
        warn(problem.text)


def _decide(case: dict[str, Any], scorer: Scorer, rules: RuleBook) -> Decision:
    text = case["message"]
    context = Context(case.get("recent_files"), case.get("recent_messages"))
    return decide_with_rules(text, read_message(Request(text)), context, scorer, rules)


def _case(line: bytes, number: int) -> dict[str, Any]:
    try:
        case = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise UserError(f"line {number} of the input is not one JSON object in UTF-8: {error}") from error
    if not isinstance(case, dict) or not isinstance(case.get("message"), str):
        raise UserError(f'line {number} of the input needs a "message" that is a string')
    for key in ("recent_files", "recent_messages"):
        value = case.get(key) or []
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise UserError(f'line {number} of the input: "{key}" must be a list of strings')
    return case


def _facts(decision: Decision) -> dict[str, object]:
    return {
        "action": decision.action,
        "skill": decision.skill,
        "also": decision.also,
        "alternatives": decision.alternatives,
        "score": decision.score,
        "reason": str(decision.reason),
        "ranking": [{"skill": c.name, "score": c.score, **c.points} for c in decision.leaders],
    }


def _lines(decision: Decision, trust: Trust) -> list[str]:
    lines = [decision.notice if decision.skill else f"Silent: {decision.reason}."]
    for place, candidate in enumerate(decision.leaders):
        lines.append(f"  {points_line(candidate.name, candidate.score, candidate.points)}")
        if candidate.name in decision.rules:
            lines.append(f"    certain: {decision.rules[candidate.name]}")
        if place < 2 and trust.may_show(candidate.profile.entry):
            lines += evidence_lines(candidate.match, candidate.points)
    return lines
