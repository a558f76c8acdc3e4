"""Fetches a package, scans it and applies the policy. Every way into a skills folder starts here."""

import difflib
import os
import time
from dataclasses import dataclass

from router.errors import UserError
from router.hosts.own_files import OWN_NAMES
from router.registry import journal
from router.registry.addresses import Addresses
from router.registry.fetch.bundle import Bundle, fetch
from router.registry.fetch.tree import Denied
from router.registry.find.row_index import RowIndex
from router.registry.install.lock import Installed
from router.registry.package import Package
from router.registry.policy import DENY, Policy
from router.registry.row import Row
from router.registry.scan.files import scan
from router.text import timestamp

MOST_DIFF_LINES = 200


@dataclass
class Review:
    package: Package  # With its skill named.
    bundle: Bundle
    row: Row | None
    advisories: list[str]
    decision: str  # ASK or AUTO: a denial raises.
    reason: str

    def record(self, host: str, project: str, matched: str) -> Installed:
        package, bundle = self.package, self.bundle
        return Installed(
            name=bundle.name,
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


def review(package: Package, policy: Policy, row_indexes: list[RowIndex], commit: str = "") -> Review:
    try:
        return _review(package, policy, row_indexes, commit)
    except Denied:
        journal.record(policy, "refused", str(package))
        raise


def _review(package: Package, policy: Policy, row_indexes: list[RowIndex], commit: str) -> Review:
    if denial := policy.denial(package):
        raise Denied(denial)
    if package.kind == "site" and package.address == package.source:
        package.address = Addresses().with_login(package.source)
    bundle = fetch(package, policy.max_archive_kb * 1024, commit)
    asked_for, package.skill = package.skill, bundle.names[0]
    if denial := policy.denial(package, (*bundle.names, *bundle.inner_names), bundle.place):
        raise Denied(denial)
    if bundle.name in OWN_NAMES:
        raise UserError(
            f"{package} is named {bundle.name}, as one of skill-matcher's own files is. Nothing was installed."
        )
    report = scan(bundle, policy.deny_if_contains)
    if report.findings:
        raise Denied(f"the scan of {package} found {'; '.join(report.findings[:10])}")
    row = _row_of(package, (*bundle.names, asked_for), row_indexes)
    decision, reason = policy.rule(package, row, "clean", report.advisories)
    if decision == DENY:
        raise Denied(reason)
    return Review(package, bundle, row, report.advisories, decision, reason)


def _row_of(package: Package, names: tuple[str, ...], row_indexes: list[RowIndex]) -> Row | None:
    """A dirty row comes first, so that no other name, index or mirror gets past it. A mirror inherits no trust."""

    def rows_of(source: Package) -> list[Row]:
        return [
            row
            for row_index in row_indexes
            for name in names
            if (row := row_index.lookup(source.identity_as(name)))
        ]

    own = rows_of(package)
    return next((row for row in own + rows_of(package.original) if row.scan == "dirty"), own[0] if own else None)


def changes(old: Installed, bundle: Bundle) -> list[str]:
    """What an update brings, with a diff of each text file against the installed one."""
    lines, diffs = [], []
    hashes = bundle.hashes
    for path in sorted(old.files.keys() | hashes.keys()):
        if old.files.get(path) == hashes.get(path):
            continue
        kind = "added" if path not in old.files else "changed" if path in hashes else "removed"
        is_edited = path in old.files and os.path.isdir(old.folder) and not old.is_intact(path)
        lines.append(f"  {kind}: {path}" + " (you changed it too, and yours is kept)" * is_edited)
        before, after = b"", bundle.files.get(path, b"")
        if os.path.isfile(f"{old.folder}/{path}"):
            with open(f"{old.folder}/{path}", "rb") as file:
                before = file.read(200_000)
        if after and b"\0" not in before + after:
            texts = [content[:200_000].decode(errors="replace").splitlines()[:2000] for content in (before, after)]
            diffs += [
                f"  {line}" for line in difflib.unified_diff(texts[0], texts[1], path, path, n=1, lineterm="")
            ]
    more = [f"  ... and {len(diffs) - MOST_DIFF_LINES:,} more lines"] if len(diffs) > MOST_DIFF_LINES else []
    return lines + diffs[:MOST_DIFF_LINES] + more
