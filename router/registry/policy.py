"""$SM_HOME/policy.yaml: what is denied, what is asked about, and what may install without asking."""

import os

from router.registry.package import GITHUB, Package, folder_name, parse_name
from router.registry.row import Row
from router.settings import has_file
from router.storage.home import home

FILE = "policy.yaml"
DENY, ASK, AUTO = "deny", "ask", "auto"


class Policy:
    """Raises UserError, naming the line, if the file cannot be read: a deny list is never dropped."""

    def __init__(self) -> None:
        self.allowlist = ["anthropics", "vercel-labs"]
        self.min_installs = 5_000
        self.require_clean_scan = True
        self.auto_install = False
        self.deny_skills: list[str] = []
        self.deny_publishers: list[str] = []
        self.deny_if_contains: list[str] = []
        self.max_archive_kb = 20_480
        self.path = home("log.jsonl")  # The log's.
        self.retention_days = 90
        if has_file(home(FILE)):
            from router.registry.policy_file import read_settings

            vars(self).update(read_settings(home(FILE), vars(self)))

    def denial(self, package: Package, names: tuple[str, ...] = (), place: str = "") -> str:
        """Why a deny list refuses the package, or "". Its skill may have other `names`, and a `place` in it."""
        own = {folder_name(name) for name in (package.skill, os.path.basename(package.subpath), *names) if name}
        for entry in self.deny_skills:
            denied = parse_name(entry)
            skill = denied.skill or os.path.basename(denied.subpath)
            is_inside = denied.subpath and f"{place.lower()}/".startswith(f"{denied.subpath.lower()}/")
            if _is_same_place(denied, package) and (skill in ("", "*") or folder_name(skill) in own or is_inside):
                return f"{entry} is in trust.deny_skills"
        # Any host may be a mirror, so an owner is denied on all of them.
        owners = [] if package.kind == "folder" else [package.host, *package.path.split("/")[:-1]]
        for entry in self.deny_publishers:
            if _owner(entry) in filter(None, owners):
                return f"{entry} is in trust.deny_publishers"
        return ""

    def rule(self, package: Package, row: Row | None, scan: str, advisories: list[str]) -> tuple[str, str]:
        """The first rule that applies, and why. `scan` is clean or unknown: our own findings deny before this."""
        if denial := self.denial(package):
            return DENY, denial
        if row and row.scan == "dirty":
            return DENY, f"the registry's scan is dirty ({'; '.join(row.findings[:3]) or 'no reason given'})"
        if row and row.estimated:
            return ASK, "its installs are estimated"
        if advisories:
            return ASK, "the scan has advisories"
        # GitHub serves a fork's commits under the parent's name, so a ref says nothing of the publisher.
        is_own = not package.ref and package.kind != "folder"
        is_clean_enough = scan == "clean" or not self.require_clean_scan
        if is_own and scan == "clean" and any(_allows(entry, package) for entry in self.allowlist):
            reason = f"{package.publisher} is on the allowlist"
        elif is_own and is_clean_enough and row and (row.installs or 0) >= self.min_installs:
            reason = f"it has {row.popularity}"
        elif package.ref:
            return ASK, "it names a branch, a tag or a commit"
        else:
            return ASK, "it is unscanned" if scan != "clean" else "its publisher is not on the allowlist"
        return (AUTO, reason) if self.auto_install else (ASK, "trust.auto_install is off")


def read_policy() -> Policy:
    """Raises UserError, naming the line, if the file cannot be read: a deny list is never dropped."""
    return Policy()


def _is_same_place(denied: Package, package: Package) -> bool:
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
