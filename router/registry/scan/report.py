"""What a scan found."""

from dataclasses import dataclass, field


@dataclass
class Report:
    findings: list[str] = field(default_factory=list)  # Each denies the package.
    advisories: list[str] = field(default_factory=list)  # With any, the package is not clean.

    def extend(self, other: "Report") -> None:
        self.findings += other.findings
        self.advisories += other.advisories
