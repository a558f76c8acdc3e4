"""`sm match`."""

import json
import sys
from typing import TYPE_CHECKING, Any

import click

from router.commands.common import current_library, host_options, json_option, report
from router.errors import UserError
from router.hosts.host import Host

if TYPE_CHECKING:
    from router.index.library import Library
    from router.scoring.decision import Decision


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
    library = current_library(host)
    if not batch:
        decision = _decide({"message": " ".join(words)}, library)
        report(as_json, _facts(decision), _lines(decision))
        return
    for number, line in enumerate(sys.stdin.buffer, 1):
        if line.strip():
            report(True, _facts(_decide(_case(line, number), library)), [])


def _decide(case: dict[str, Any], library: "Library") -> "Decision":
    from router.language.request import Request
    from router.scoring.decision import decide
    from router.scoring.query import Context

    return decide(Request(case["message"]), Context(case.get("recent_files"), case.get("recent_messages")), library)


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


def _facts(decision: "Decision") -> dict[str, object]:
    return {
        "action": decision.action,
        "skill": decision.skill,
        "also": decision.also,
        "alternatives": decision.alternatives,
        "score": decision.score,
        "reason": decision.reason,
        "ranking": [{"skill": c.name, "score": c.score, **c.points} for c in decision.leaders],
    }


def _lines(decision: "Decision") -> list[str]:
    from router.scoring.explain import evidence_lines, points_line

    lines = [decision.notice if decision.skill else f"Silent: {decision.reason}."]
    for place, candidate in enumerate(decision.leaders):
        lines.append(f"  {points_line(candidate.name, candidate.score, candidate.points)}")
        lines += evidence_lines(candidate.match, candidate.points) if place < 2 else []
    return lines
