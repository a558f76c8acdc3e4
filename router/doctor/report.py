"""The doctor's findings in lines for people to read."""

from itertools import zip_longest

from router.doctor.finding import Finding
from router.text import count, printable, with_tilde

MOST_OF_A_KIND = 5
# Every kind of finding, the most urgent first.
HEADINGS = {
    "hook": "The hook",
    "off": "Routing",
    "data": "Your own files",
    "rules": "Rules",
    "recovered": "Interrupted installs",
    "untrusted": "This project",
    "empty": "Skills",
    "broken": "Skills that cannot load as written",
    "shadowed": "Skills hidden by another of the same name",
    "drift": "Installed packages",
    "barred": "Skills that the router never names",
    "frontmatter": "Frontmatter",
    "vague": "Descriptions too vague to match",
    "collision": "Skills that overlap",
    "spec": "Skills that load here, but break the Agent Skills specification",
}


def finding_lines(findings: list[Finding], show_all: bool = False) -> list[str]:
    if not findings:
        return ["No problems found."]
    lines = []
    for kind, heading in HEADINGS.items():
        of_kind = [finding for finding in findings if finding.kind == kind]
        if of_kind:
            lines.append(heading)
            lines += _section(of_kind, show_all)
    errors = sum(finding.is_error for finding in findings)
    lines.append(f"{count(errors, 'error')}, {count(len(findings) - errors, 'warning')}.")
    # A path may hold a line break, and what follows it would pass for a line of ours.
    return [printable(line.replace("\n", "\\n")) for line in lines]


def _section(findings: list[Finding], show_all: bool) -> list[str]:
    shown = findings if show_all else findings[:MOST_OF_A_KIND]
    lines = []
    for finding, following in zip_longest(shown, shown[1:]):
        lines.append(f"  {'error' if finding.is_error else 'warning'}: {finding.problem}")
        lines.append(f"    {with_tilde(finding.path)}")
        # A run of findings with one remedy ends with it.
        if following is None or following.remedy != finding.remedy:
            lines.append(f"    {finding.remedy}")
    if len(findings) > len(shown):
        lines.append(f"  and {len(findings) - len(shown):,} more; sm doctor --all shows them")
    return lines
