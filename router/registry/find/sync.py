"""Copies the registry's index and the well-known sources to this machine. A failure keeps the old copy."""

import io
import json
import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit
from zlib import crc32

from router.errors import UserError
from router.registry.find.index_file import SCHEMA, read_rows
from router.registry.find.names import is_site_name
from router.registry.find.row_index import COPIES, MAIN_COPY, copies
from router.registry.find.servers import check_login, quoting_failures, safe_label
from router.registry.package import folder_name, parse_name
from router.registry.row import LONGEST_DESCRIPTION
from router.storage import documents, home, private_path
from router.storage.files import remove, write_atomically
from router.storage.json_values import text
from router.system.paths import expanduser, replace_file
from router.text import without_login

SECONDS = 45


@dataclass
class Outcome:
    copied: dict[str, int] = field(default_factory=dict)  # By address, without credentials: how many rows.
    failures: list[str] = field(default_factory=list)


def sync(index: str, sources: list[str]) -> Outcome:
    """`index` is an address, a file, or "". The copy of a source that is no longer listed is dropped."""
    _keep_only(sources)
    outcome = Outcome()
    copiers = [(_copy_site, source) for source in sources]
    if index:
        copiers.insert(0, (_copy_index, index))
    for copy, address in copiers:
        try:
            label, rows = copy(address)
            outcome.copied[label] = rows
        except UserError as error:
            outcome.failures.append(str(error))
    return outcome


def _keep_only(sources: list[str]) -> None:
    for source in sources:
        # Release 0.1 named a copy after the whole address, login and all.
        if os.path.exists(earlier := home(COPIES, _file_name(source))):
            replace_file(earlier, home(COPIES, _copy_name(source)))
    wanted = {MAIN_COPY, *map(_copy_name, sources)}
    for path in copies():
        if os.path.basename(path) not in wanted:
            remove(path)


def _copy_name(source: str) -> str:
    return _file_name(without_login(source))


def _file_name(address: str) -> str:
    return f"{crc32(address.encode()):08x}.json"


def _copy_index(address: str) -> tuple[str, int]:
    label, content = _downloaded(address) if "://" in address else _read_file(address)
    rows = sum(1 for _ in read_rows(io.BytesIO(content), label))
    if not rows and os.path.exists(home(COPIES, MAIN_COPY)):
        raise UserError(f"{label} lists no skills")
    _store(MAIN_COPY, content)
    return label, rows


def _downloaded(address: str) -> tuple[str, bytes]:
    from router.registry.fetch.web import download  # It loads httpx, which a file does not need.

    label = safe_label(address, "index_url")
    with quoting_failures():
        found = download(address, documents.LARGEST_FILE, SECONDS)
    if not found:
        raise UserError(f"{label} was not found")
    return label, found[0]


def _read_file(path: str) -> tuple[str, bytes]:
    try:
        with open(expanduser(path), "rb") as file:
            return path, file.read(documents.LARGEST_FILE + 1)
    except OSError as error:
        # It may be a web address that lacks its scheme, with a login or a token in it.
        label = "The index, taken for a file since it has no https://," if {"@", "?"} & set(path) else path
        raise UserError(f"{label} cannot be read: {error.strerror}") from error


def _copy_site(address: str) -> tuple[str, int]:
    from router.registry.fetch.well_known import open_site  # It loads httpx, which a file does not need.

    reachable = address
    if "@" in address:
        check_login(address, "An entry of sources")
        # With no slash after it, TOKEN@host may read as place@skill.
        parts = urlsplit(address)
        reachable = parts._replace(path=parts.path or "/").geturl()
    with quoting_failures():
        package = parse_name(reachable)
        site = open_site(package) if package.kind == "site" else None
    if not site:
        raise UserError(f"{package.source} has no well-known index of skills")
    place = package.source.removeprefix("https://")
    rows = []
    for name, skill in site.skills.items():
        if is_site_name(pkg := f"{place}@{folder_name(name)}"):
            description = text(skill.get("description"))[: 2 * LONGEST_DESCRIPTION]
            rows.append({"name": name, "source": place, "pkg": pkg, "description": description})
    if site.skills and not rows:
        raise UserError(f"{package.source} lists no skill with a usable name")
    _store(_copy_name(address), json.dumps({"schemaVersion": SCHEMA, "skills": rows}).encode())
    return package.source, len(rows)


def _store(name: str, content: bytes) -> None:
    if documents.read_bytes(COPIES, name) != content:  # Rewriting it would mean indexing it again.
        write_atomically(private_path(COPIES, name), content)
