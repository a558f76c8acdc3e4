"""`sm doctor`."""

import sys
from dataclasses import asdict

import click

from router.commands.common import current_scorer, host_options, json_option, report
from router.doctor.checks import all_findings
from router.doctor.report import MOST_OF_A_KIND, finding_lines
from router.hosts.host import Host


@click.command()
@click.option("--all", "show_all", is_flag=True, help=f"Show more than {MOST_OF_A_KIND} findings of each kind.")
@host_options
@json_option
def doctor(show_all: bool, host: Host, as_json: bool) -> None:
    """Say why routing is not working, or why a skill never fires. Exits 1 on an error, not on a warning.

    Example: sm doctor --root ./skills
    """
    findings = all_findings(host, current_scorer(host, warns=False))
    has_error = any(finding.is_error for finding in findings)
    facts = {"ok": not has_error, "findings": [asdict(finding) for finding in findings]}
    report(as_json, facts, finding_lines(findings, show_all))
    if has_error:
        sys.exit(1)
