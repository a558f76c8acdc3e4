"""One skill as a registry lists it. All of its text is foreign: bounded here, and quoted wherever it is shown."""

import marshal

from router.storage.json_values import text, texts

LONGEST_NAME, LONGEST_DESCRIPTION, LONGEST_REMARK = 100, 1_536, 200
MOST_REMARKS = 20
# Verdicts that metaskill's index gives for things that are only advisories here.
_MERELY_SUSPICIOUS = ("os.environ", "process.env", "webhooks/")


class Row:
    """Not a dataclass, because the hook reads rows."""

    def __init__(
        self,
        name: str,
        pkg: str,
        description: str,
        installs: int | None,
        estimated: bool,
        scan: str,
        findings: list[str],
        advisories: list[str],
    ) -> None:
        self.name = name
        self.pkg = pkg
        self.description = description
        self.installs = installs
        self.estimated = estimated
        self.scan = scan  # "clean", "dirty" or "unknown".
        self.findings = findings
        self.advisories = advisories

    def packed(self) -> bytes:
        listing = self.name, self.pkg, self.description, self.installs, self.estimated
        return marshal.dumps((*listing, self.scan, self.findings, self.advisories))

    @property
    def is_described(self) -> bool:
        """Indexes hold a bare > or | where they misread a block scalar."""
        return bool(self.description.strip(">|+-0123456789 "))

    @property
    def wording(self) -> tuple[str, str]:
        """Equal for copies of one skill in different repositories."""
        return (self.name, self.description) if self.is_described else (self.pkg, "")

    @property
    def popularity(self) -> str:
        if self.installs is None:
            return "installs unknown"
        if self.estimated:
            return f"about {self.installs:,} installs (estimated)"
        return f"{self.installs:,} installs"


def unpack_row(packed: bytes | memoryview) -> Row:
    return Row(*marshal.loads(packed))


def parse_row(given: dict[str, object]) -> Row:
    """From a record of an index, where anything may be missing or of another type. `pkg` is yet to be checked."""
    installs = _number(given.get("installs"))
    estimated = given.get("estimated") is True
    if installs is None:
        installs = _number(given.get("installsPrior"))
        estimated = estimated or installs is not None
    scan = text(given.get("scan")).lower()
    findings = _remarks(given.get("scanFindings"))
    advisories = _remarks(given.get("scanAdvisories"))
    if scan == "dirty" and findings and all(map(_is_mild, findings)):
        scan = "unknown"
        advisories = findings + advisories
        findings = []
    return Row(
        name=_line(given.get("name"), LONGEST_NAME),
        pkg=text(given.get("pkg")),
        description=_line(given.get("description"), LONGEST_DESCRIPTION),
        installs=installs,
        estimated=estimated,
        scan=scan if scan in ("clean", "dirty") else "unknown",
        findings=findings,
        advisories=advisories,
    )


def _is_mild(finding: str) -> bool:
    return any(sign in finding for sign in _MERELY_SUSPICIOUS)


def _remarks(value: object) -> list[str]:
    return [_line(remark, LONGEST_REMARK) for remark in texts(value)[:MOST_REMARKS]]


def _line(value: object, longest: int) -> str:
    return " ".join(text(value)[: 2 * longest].encode(errors="replace").decode().split())[:longest]


def _number(value: object) -> int | None:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return int(value) if 0 <= value < 1e15 else None
