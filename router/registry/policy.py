"""$SM_HOME/policy.yaml: what is denied, what is asked about, and what may install without asking."""

import os
from dataclasses import dataclass
from typing import Any

from router.registry.package import GITHUB, Package, folder_name, parse_name
from router.registry.row import Row
from router.registry.wording import first_few
from router.settings import has_file
from router.storage import home
from router.text import quoted, without_login

FILE = "policy.yaml"
DENY, ASK, AUTO = "deny", "ask", "auto"
LONGEST_FINDING = 200


@dataclass(frozen=True)
class Policy:
    """No field has a default, so that none can stand in for the user's file by mistake: see read_policy."""

    allowlist: list[str]
    min_installs: int
    require_clean_scan: bool
    auto_install: bool
    deny_skills: list[str]
    deny_publishers: list[str]
    deny_if_contains: list[str]
    max_archive_kb: int
    path: str  # The log's.
    retention_days: int

    def denial(self, package: Package, names: tuple[str, ...] = (), place: str = "") -> str:
        """Why a deny list refuses the package, or "". Its skill may have other `names`, and a `place` in it."""
        own = {folder_name(name) for name in (package.skill, os.path.basename(package.subpath), *names) if name}
        for entry in self.deny_skills:
            denied = parse_name(entry)
            if _is_same_source(denied, package) and _covers(denied, own, place):
                return f"{_shown(entry, denied)} is in trust.deny_skills"
        for entry in self.deny_publishers:
            if _owner(entry) in _owners_of(package):
                return f"{entry} is in trust.deny_publishers"
        return ""

    def rule(self, package: Package, row: Row | None, scan: str, advisories: list[str]) -> tuple[str, str]:
        """The first rule that applies, and why. `scan` is clean or unknown: our own findings deny before this."""
        if denial := self.denial(package):
            return DENY, denial
        if row and row.scan == "dirty":
            findings = [quoted(finding, LONGEST_FINDING) for finding in row.findings]
            return DENY, f"the registry's scan is dirty ({first_few(findings, '; ', 3) or 'no reason given'})"
        if row and row.estimated:
            return ASK, "its installs are estimated"
        if advisories:
            return ASK, "the scan has advisories"
        if package.ref:  # GitHub serves a fork's commits under the parent's name.
            return ASK, "it names a branch, a tag or a commit"
        if reason := self._reason_to_trust(package, row, scan):
            return (AUTO, reason) if self.auto_install else (ASK, "trust.auto_install is off")
        return ASK, "its publisher is not on the allowlist" if scan == "clean" else "it is unscanned"

    def _reason_to_trust(self, package: Package, row: Row | None, scan: str) -> str:
        if package.kind == "folder":
            return ""
        if scan == "clean" and any(_allows(entry, package) for entry in self.allowlist):
            return f"{package.publisher} is on the allowlist"
        is_clean_enough = scan == "clean" or not self.require_clean_scan
        if is_clean_enough and row and (row.installs or 0) >= self.min_installs:
            return f"it has {row.popularity}"
        return ""


def read_policy() -> Policy:
    """Raises UserError, naming the line, if the file cannot be read: a deny list is never dropped."""
    settings: dict[str, Any] = {
        "allowlist": ["anthropics", "vercel-labs"],
        "min_installs": 5_000,
        "require_clean_scan": True,
        "auto_install": False,
        "deny_skills": [],
        "deny_publishers": [],
        "deny_if_contains": [],
        "max_archive_kb": 20_480,
        "path": home("log.jsonl"),
        "retention_days": 90,
    }
    if has_file(home(FILE)):
        from router.registry.policy_file import read_settings  # It imports yaml, and most homes have no policy.

        settings |= read_settings(home(FILE), settings)
    return Policy(**settings)


def _shown(entry: str, denied: Package) -> str:
    """As the user wrote it, unless it holds a login."""
    return entry if without_login(denied.address) == denied.address else str(denied)


def _covers(denied: Package, names: set[str], place: str) -> bool:
    """Whether an entry for a source means the skill of these names, at this place in it."""
    skill = denied.skill or os.path.basename(denied.subpath)
    if skill in ("", "*") or folder_name(skill) in names:
        return True
    return bool(denied.subpath) and f"{place.lower()}/".startswith(f"{denied.subpath.lower()}/")


def _owners_of(package: Package) -> list[str]:
    """Any host may be a mirror, so an owner is denied on all of them."""
    if package.kind == "folder":
        return []
    return [owner for owner in (package.host, *package.path.split("/")[:-1]) if owner]


def _is_same_source(denied: Package, package: Package) -> bool:
    if denied.host == GITHUB:
        return package.kind != "folder" and package.original.path == denied.path
    return denied.host == package.host and f"/{package.path}/".startswith(f"/{denied.path}/".replace("//", "/"))


def _parts(entry: str) -> list[str]:
    """Of a publisher, however it was written: Owner, @owner, github.com/owner/, https://host.tld:8443."""
    place = entry.lower().rpartition("://")[2].removeprefix("git@").removeprefix("github:").strip("@/* ")
    first, _, rest = place.partition("/")
    host, _, after_colon = first.partition(":")
    parts = [host.removeprefix("www."), "" if after_colon.isdigit() else after_colon, *rest.split("/")]
    return list(filter(None, parts)) or [entry]


def _allows(entry: str, package: Package) -> bool:
    """Unlike a denial, trust holds on one host only: anybody may take the same name on another."""
    allowed = "/".join(_parts(entry)).removeprefix(f"{GITHUB}/")
    if package.host == GITHUB:
        return allowed == package.publisher
    is_host = "." in package.host
    return is_host and (allowed == package.publisher or (package.kind == "site" and allowed == package.host))


def _owner(entry: str) -> str:
    """The owner that an entry names, or else its host."""
    parts = _parts(entry)
    return parts[1] if len(parts) > 1 and "." in parts[0] else parts[0]
