"""Checks the files of rules."""

from collections.abc import Iterator

from router.doctor.finding import Finding, named
from router.hosts import NAMES
from router.hosts.host import Host
from router.index.library import Library
from router.rules.book import read_rules
from router.rules.matching import Rule
from router.system.sm_command import sm_command


def rule_findings(host: Host, library: Library) -> Iterator[Finding]:
    book = read_rules(host)
    for problem in book.problems:
        if problem.code == "untrusted":
            remedy = f"If you trust it, run: {sm_command('trust', *host.options)}"
            yield Finding("untrusted", problem.path, problem.text, remedy)
        else:
            yield Finding("rules", problem.path, problem.text, "Mend it, or delete it.", is_error=True)
    for path, keys in book.unused_keys.items():
        if keys:
            unused = f"these keys are not acted on: {', '.join(map(named, keys))}"
            yield Finding("rules", path, unused, "A rule names its skill. It blocks no edit, and reads no file.")
    for rule in book.rules:
        # Folders given with --root hold only some of the user's skills.
        if host.name in NAMES and not library.find(rule.skill):
            unknown = f"{rule.place}: no skill is named {named(rule.skill)}"
            yield Finding("rules", rule.path, unknown, "Install it, or correct the name; sm list shows them.")
        if _may_be_slow(rule):
            slow = f"{rule.place}: a pattern may be slow, and is skipped for a message on which it is"
            yield Finding("rules", rule.path, slow, "Avoid a repeat inside a repeat, as in (a+)+, and many of .*")


def _may_be_slow(rule: Rule) -> bool:
    return any(longest_quick == 0 for _, _, longest_quick in rule.patterns)
