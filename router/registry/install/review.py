"""Fetches a package, scans it and applies the policy. Every way into a skills folder starts here."""

import posixpath
import time
from dataclasses import dataclass

from router.errors import UserError
from router.hosts.own_files import OWN_NAMES
from router.registry import journal
from router.registry.addresses import read_addresses
from router.registry.fetch.bundle import Bundle
from router.registry.fetch.fetching import fetch
from router.registry.fetch.tree import Denied
from router.registry.find.row_index import RowIndex
from router.registry.install.held import held_bundle
from router.registry.install.lock import Installed
from router.registry.package import Package
from router.registry.policy import DENY, Policy
from router.registry.row import Row
from router.registry.scan.files import scan
from router.registry.wording import first_few, one_line
from router.text import timestamp

MOST_FINDINGS = 10


@dataclass
class Review:
    package: Package  # With its skill named.
    bundle: Bundle
    row: Row | None
    advisories: list[str]
    decision: str  # ASK or AUTO: a denial raises.
    reason: str

    def is_version_of(self, installed: Installed) -> bool:
        """A folder keeps the name that it was given, even if that skill's name would now give it another."""
        if installed.name in OWN_NAMES:
            return False
        return self.bundle.name == installed.name or self.package.skill == installed.skill

    def record(self, host: str, project: str, matched: str, name: str = "") -> Installed:
        package = self.package
        bundle = self.bundle
        return Installed(
            name=name or bundle.name,
            host=host,
            project=project,
            source=package.source,
            subpath=package.subpath,
            skill=package.skill,
            ref=package.ref,
            commit=bundle.commit,
            hash=bundle.hash,
            matched=matched,
            installed_at=timestamp(time.time()),
            files=bundle.hashes,
        )


def review(
    package: Package,
    policy: Policy,
    row_indexes: list[RowIndex],
    host: str,
    agreed_hash: str = "",
    locked: Installed | None = None,
    commit: str = "",
) -> Review:
    """Raises Denied, and logs that, where the policy or the scan refuses the package.

    `locked` is the skill that is being updated or, at `commit`, restored. The package is settled in place.
    """
    submodules: list[Package] = []

    def denial_of_submodule(submodule: Package) -> str:
        submodules.append(submodule)
        own_name = posixpath.basename(submodule.path)
        return policy.denial(submodule) or _dirty_verdict(submodule, (own_name,), policy, row_indexes)

    try:
        _refuse(policy.denial(package))
        bundle = held_bundle(package, agreed_hash)
        if not bundle:
            if package.kind == "site" and package.address == package.source:
                package.address = read_addresses().with_login(package.source)
            bundle = fetch(package, policy.max_archive_kb * 1024, commit, host, locked, denial_of_submodule)
        for submodule in submodules:
            if reason := _dirty_verdict(submodule, (*bundle.names, *bundle.inner_names), policy, row_indexes):
                raise Denied(f"it needs a submodule, and {reason}")
        return _judge(package, bundle, policy, row_indexes)
    except Denied:
        journal.record(policy, "refused", str(package))
        raise


def _refuse(reason: str) -> None:
    if reason:
        raise Denied(reason)


def _dirty_verdict(repository: Package, names: tuple[str, ...], policy: Policy, row_indexes: list[RowIndex]) -> str:
    """Why a registry's scan refuses a skill of one of these names in the repository, or ""."""
    row = _row_of(repository, names, row_indexes)
    return policy.rule(repository, row, "clean", [])[1] if row and row.scan == "dirty" else ""


def _judge(package: Package, bundle: Bundle, policy: Policy, row_indexes: list[RowIndex]) -> Review:
    asked_for = package.skill
    package.skill = bundle.names[0]
    _refuse(policy.denial(package, (*bundle.names, *bundle.inner_names), bundle.place))
    if bundle.name in OWN_NAMES:
        raise UserError(
            f"{package} is named {bundle.name}, as one of skill-matcher's own files is. Nothing was installed."
        )
    report = scan(bundle, policy.deny_if_contains)
    if report.findings:
        findings = [one_line(finding) for finding in report.findings]
        raise Denied(f"the scan of {package} found {first_few(findings, '; ', MOST_FINDINGS)}")
    row = _row_of(package, (*bundle.names, asked_for), row_indexes)
    decision, reason = policy.rule(package, row, "clean", report.advisories)
    if decision == DENY:
        raise Denied(reason)
    return Review(package, bundle, row, report.advisories, decision, reason)


def _row_of(package: Package, names: tuple[str, ...], row_indexes: list[RowIndex]) -> Row | None:
    """A dirty row comes first, so that no other name, index or mirror gets past it. A mirror inherits no trust."""
    own = _rows_of(package, names, row_indexes)
    for row in own + _rows_of(package.original, names, row_indexes):
        if row.scan == "dirty":
            return row
    return own[0] if own else None


def _rows_of(package: Package, names: tuple[str, ...], row_indexes: list[RowIndex]) -> list[Row]:
    found = [row_index.lookup(package.identity_as(name)) for row_index in row_indexes for name in names]
    return [row for row in found if row]
