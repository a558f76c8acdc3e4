"""Runs every check that `sm doctor` makes."""

from collections.abc import Iterator
from dataclasses import replace

from router.doctor.descriptions import weaknesses
from router.doctor.finding import Finding, named
from router.doctor.hook import hook_findings
from router.doctor.packages import damaged, package_findings, recover
from router.doctor.report import HEADINGS
from router.doctor.rules import rule_findings
from router.doctor.skill_files import file_findings
from router.doctor.trust import untrusted
from router.errors import UserError
from router.hosts import NAMES
from router.hosts.host import Agent, Host
from router.hosts.trust import FILE as TRUST_FILE
from router.hosts.trust import Trust, folders_trusted
from router.index.profile import Profile
from router.learning.history import read_history
from router.scoring.scorer import Scorer
from router.session.personal import problems_of
from router.storage import home
from router.text import shortened

LONGEST_PROBLEM = 600


def all_findings(host: Host, scorer: Scorer, in_hook: bool = False) -> list[Finding]:
    """The most urgent first. With `in_hook`, the hook's command is neither compared nor run: it is running."""
    findings = []
    if host.name in NAMES:  # Folders given with --root have no packages.
        findings += recover()
        findings += package_findings(host)
    if isinstance(host, Agent):
        findings += hook_findings(host, in_hook)
    findings += _own_files(scorer)
    findings += rule_findings(host, scorer.library)
    findings += _skills(host, scorer)

    kinds = list(HEADINGS)
    findings.sort(key=lambda finding: (kinds.index(finding.kind), not finding.is_error))
    return [
        replace(finding, problem=shortened(finding.problem, LONGEST_PROBLEM), remedy=host.spelled(finding.remedy))
        for finding in findings
    ]


def _own_files(scorer: Scorer) -> Iterator[Finding]:
    for problem in problems_of(scorer, read_history()):
        yield Finding("data", home(), problem, "Mend or delete the file.", is_error=True)
    try:
        folders_trusted()
    except UserError as error:
        yield damaged(TRUST_FILE, error)


def _skills(host: Host, scorer: Scorer) -> Iterator[Finding]:
    walk = host.walk()
    trust = Trust(host)
    yield from untrusted(host, list(walk.entries.values()), trust)
    in_files = list(file_findings(host, walk, trust))
    yield from in_files
    if not in_files and not walk.entries:
        remedy = "Each skill is a folder there that holds a SKILL.md; sm new starts one."
        # An agent may be newly set up, but a check of the wrong folder must not pass.
        is_error = host.name not in NAMES
        yield Finding("empty", host.folder_for_new_skills(False), "no skills were found", remedy, is_error)

    broken = {finding.path for finding in in_files if finding.is_error}
    profiles = [
        profile for profile in scorer.library.profiles() if profile.entry.path and profile.entry.path not in broken
    ]
    yield from _barred(scorer, profiles)
    yield from weaknesses(scorer, profiles, trust.may_show)


def _barred(scorer: Scorer, profiles: list[Profile]) -> Iterator[Finding]:
    for profile in profiles:
        barrier = scorer.gate.barrier(profile)
        if not barrier or (barrier.code == "manual_only" and profile.entry.is_command):
            continue  # A command file is often meant to be typed.
        remedy = barrier.remedy or "If that is not meant, change the key or setting that says so"
        yield Finding("barred", profile.entry.path, f"{named(profile.name)} {barrier.text}", f"{remedy}.")
