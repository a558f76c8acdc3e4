"""A row put to the user: what is said of it, and the commands for each answer."""

from dataclasses import dataclass

from router.registry.package import Package, parse_name
from router.registry.policy import AUTO, Policy
from router.registry.row import Row
from router.system.sm_command import sm_command
from router.text import quoted


@dataclass(frozen=True)
class Offer:
    row: Row
    package: Package
    decision: str
    reason: str  # Safe to show.
    phrase: str
    options: list[str]  # What `sm install` needs in order to see the same host and rows.

    @property
    def quoted_pkg(self) -> str:
        return quoted(self.row.pkg)

    @property
    def origin(self) -> str:
        return f"publisher {quoted(self.package.publisher)}, {self.row.popularity}"

    @property
    def facts(self) -> str:
        scan = "unscanned" if self.row.scan == "unknown" else f"scan {self.row.scan}"
        advisories = len(self.row.advisories)
        if not advisories:
            return f"{self.origin}, {scan}"
        return f"{self.origin}, {scan}, {advisories} {'advisory' if advisories == 1 else 'advisories'}"

    @property
    def on_yes(self) -> str:
        # The question came before the fetch, so the yes does not cover what the scan may turn up.
        answer = [] if self.decision == AUTO else ["--force", "--expect", "clean"]
        return sm_command("install", self.row.pkg, *answer, "--matched", self.phrase, *self.options)

    @property
    def on_no(self) -> str:
        return decline_command(self.row.pkg, self.phrase)


def offer_of(row: Row, policy: Policy, phrase: str, options: list[str]) -> Offer:
    package = parse_name(row.pkg)
    decision, reason = policy.rule(package, row, row.scan, row.advisories)
    return Offer(row, package, decision, reason, phrase, options)


def decline_command(pkg: str, phrase: str) -> str:
    return sm_command("decline", pkg, "--matched", phrase)
