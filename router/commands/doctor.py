"""`sm doctor`."""

import itertools
import sys
from collections.abc import Iterator

import click

from router.commands.common import current_library, host_options, json_option, report
from router.doctor.finding import Finding
from router.hosts import NAMES
from router.hosts.agent import Agent
from router.hosts.host import Host
from router.storage.home import home
from router.text import count, with_tilde

MOST_OF_A_KIND = 5
_HEADINGS = {
    "hook": "The hook",
    "off": "Routing",
    "data": "Your own files",
    "empty": "Skills",
    "broken": "Skills that cannot load as written",
    "shadowed": "Skills hidden by another of the same name",
    "drift": "Installed packages",
    "barred": "Skills that the router never names",
    "frontmatter": "Frontmatter",
    "vague": "Descriptions too vague to match",
    "collision": "Skills that overlap",
}


@click.command()
@click.option("--all", "show_all", is_flag=True, help=f"Show more than {MOST_OF_A_KIND} findings of each kind.")
@host_options
@json_option
def doctor(show_all: bool, host: Host, as_json: bool) -> None:
    """Say why routing is not working, or why a skill never fires. Exits 1 on an error, not on a warning.

    Example: sm doctor --root ./skills
    """
    findings = sorted(
        _findings(host), key=lambda finding: (list(_HEADINGS).index(finding.kind), not finding.is_error)
    )
    for finding in findings:
        finding.remedy = host.spelled(finding.remedy)
    errors = sum(finding.is_error for finding in findings)
    lines = []
    for kind, heading in _HEADINGS.items():
        found = [finding for finding in findings if finding.kind == kind]
        shown = found if show_all else found[:MOST_OF_A_KIND]
        lines += [heading] if found else []
        for finding, following in itertools.zip_longest(shown, shown[1:]):
            lines.append(f"  {'error' if finding.is_error else 'warning'}: {finding.problem}")
            lines.append(f"    {with_tilde(finding.path)}")
            # A run of findings with one remedy ends with it.
            lines += [] if following and following.remedy == finding.remedy else [f"    {finding.remedy}"]
        if len(found) > len(shown):
            lines.append(f"  and {len(found) - len(shown):,} more; sm doctor --all shows them")
    summary = f"{count(errors, 'error')}, {count(len(findings) - errors, 'warning')}."
    facts = {"ok": not errors, "findings": list(map(vars, findings))}
    report(as_json, facts, [*lines, summary] if findings else ["No problems found."])
    sys.exit(bool(errors))


def _findings(host: Host) -> Iterator[Finding]:
    from router.catalog.entry import MANUAL_ONLY
    from router.doctor.descriptions import weaknesses
    from router.doctor.hook import setup_findings
    from router.doctor.packages import drift_findings
    from router.doctor.skill_files import file_findings

    if isinstance(host, Agent):
        yield from setup_findings(host)
    library = current_library(host, warns=False)
    for problem in library.problems():
        yield Finding("data", home(), problem, "Mend or delete the file.", is_error=True)
    yield from drift_findings(host) if host.name in NAMES else ()
    in_files = list(file_findings(host.walk(), [folder for folder, _ in host.skill_folders()]))
    yield from in_files
    if not in_files and not any(entry.path for entry in library.entries()):
        # An agent may be newly set up, but a check of the wrong folder must not pass.
        remedy = "Each skill is a folder there that holds a SKILL.md; sm new starts one."
        yield Finding(
            "empty", host.folder_for_new_skills(False), "no skills were found", remedy, host.name not in NAMES
        )
    not_to_try = {"", *(finding.path for finding in in_files if finding.is_error)}
    profiles = [profile for profile in library.profiles() if profile.entry.path not in not_to_try]
    for profile in profiles:
        barrier = library.gate.barrier(profile)
        # A command file is often meant to be typed.
        if barrier and not (barrier == MANUAL_ONLY and profile.entry.is_command):
            problem, _, remedy = barrier.partition("; ")
            remedy = f"{remedy}." if remedy else "If that is not meant, change the key or setting that says so."
            yield Finding("barred", profile.entry.path, f"{profile.name} {problem}", remedy)
    yield from weaknesses(library, profiles)
