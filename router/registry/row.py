"""One skill as a registry lists it."""

from router.storage.json_values import text, texts

LONGEST_DESCRIPTION = 1_536
# Verdicts that metaskill's index gives for things that are only advisories here.
_MERELY_SUSPICIOUS = ("os.environ", "process.env", "webhooks/")


class Row:
    def __init__(self, given: dict[str, object]) -> None:
        self.name = _line(given.get("name"), 100)
        self.pkg = text(given.get("pkg"))
        self.description = _line(given.get("description"), LONGEST_DESCRIPTION)
        installs, prior = _number(given.get("installs")), _number(given.get("installsPrior"))
        self.installs = prior if installs is None else installs
        self.estimated = given.get("estimated") is True or (installs is None and prior is not None)
        self.findings = [_line(finding, 200) for finding in texts(given.get("scanFindings"))[:20]]
        self.advisories = [_line(advisory, 200) for advisory in texts(given.get("scanAdvisories"))[:20]]
        scan = text(given.get("scan")).lower()
        are_mild = all(any(sign in finding for sign in _MERELY_SUSPICIOUS) for finding in self.findings)
        if scan == "dirty" and self.findings and are_mild:
            scan, self.findings, self.advisories = "unknown", [], self.findings + self.advisories
        self.scan = scan if scan in ("clean", "dirty") else "unknown"

    @classmethod
    def restored(cls, fields: dict[str, object]) -> "Row":
        """From vars() of a row."""
        row = cls.__new__(cls)
        vars(row).update(fields)
        return row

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
        return f"{'about ' * self.estimated}{self.installs:,} installs{' (estimated)' * self.estimated}"


def _line(value: object, longest: int) -> str:
    return " ".join(text(value)[: 2 * longest].encode(errors="replace").decode().split())[:longest]


def _number(value: object) -> int | None:
    return (
        int(value) if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 1e15 else None
    )
