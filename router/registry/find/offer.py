"""A row put to the user: the question, and the commands for each answer."""

from router.registry.package import parse_name
from router.registry.policy import AUTO, Policy
from router.registry.row import Row
from router.system.processes import sm_command


class Offer:
    def __init__(self, row: Row, policy: Policy, phrase: str, options: list[str]) -> None:
        """`options` are what `sm install` needs in order to see the same host and rows."""
        self.row = row
        self.package = parse_name(row.pkg)
        self.decision, self.reason = policy.rule(self.package, row, row.scan, row.advisories)
        self._matched, self._options = ["--matched", phrase], options

    @property
    def verdict(self) -> str:
        advisories = len(self.row.advisories)
        scan = "unscanned" if self.row.scan == "unknown" else f"scan {self.row.scan}"
        return scan + (f", {advisories} advisor{'y' if advisories == 1 else 'ies'}" if advisories else "")

    @property
    def facts(self) -> str:
        return f"publisher {self.package.publisher}, {self.row.popularity}, {self.verdict}"

    @property
    def on_yes(self) -> str:
        # The question came before the fetch, so the yes does not cover what the scan may turn up.
        answer = [] if self.decision == AUTO else ["--force", "--expect", "clean"]
        return sm_command("install", self.row.pkg, *answer, *self._matched, *self._options)

    @property
    def on_no(self) -> str:
        return decline_command(self.row.pkg, self._matched[1])


def decline_command(pkg: str, phrase: str) -> str:
    return sm_command("decline", pkg, "--matched", phrase)
