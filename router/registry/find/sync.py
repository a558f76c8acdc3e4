"""Copies the registry's index and the well-known sources to this machine. A failure keeps the old copy."""

import json
import os
from collections.abc import Iterator
from zlib import crc32

from router.errors import UserError
from router.registry.find.index_file import SCHEMA, parse_index
from router.registry.find.row_index import COPIES, MAIN_COPY, copies
from router.registry.package import folder_name, parse_name
from router.storage import documents
from router.storage.files import remove, write_atomically
from router.storage.home import home, private_path
from router.storage.json_values import text

SECONDS = 45


def sync(index: str, sources: list[str]) -> Iterator[tuple[str, int | UserError]]:
    """For each address, how many rows it gave, or why it gave none."""
    wanted = {f"{crc32(source.encode()):08x}.json": source for source in sources}
    for path in copies():
        if os.path.basename(path) not in (MAIN_COPY, *wanted):
            remove(path)
    for name, address in (({MAIN_COPY: index} if index else {}) | wanted).items():
        try:
            label, content = _index(address) if name == MAIN_COPY else _source(address)
            rows = parse_index(content, label, is_ours=name != MAIN_COPY)
            if name == MAIN_COPY and not rows and os.path.exists(home(COPIES, name)):
                raise UserError(f"{label} lists no skills")
        except UserError as error:
            yield address, error
            continue
        if documents.read_bytes(COPIES, name) != content:  # Rewriting it would mean indexing it again.
            write_atomically(private_path(COPIES, name), content)
        yield label, len(rows)


def _index(address: str) -> tuple[str, bytes]:
    if "://" not in address:
        try:
            with open(os.path.expanduser(address), "rb") as file:
                return address, file.read(documents.LARGEST_FILE + 1)
        except OSError as error:
            raise UserError(f"{address} cannot be read: {error.strerror}") from error
    from router.registry.fetch.web import download, without_secrets

    label, found = without_secrets(address), download(address, documents.LARGEST_FILE, SECONDS)
    if not found:
        raise UserError(f"{label} was not found")
    return label, found[0]


def _source(address: str) -> tuple[str, bytes]:
    from router.registry.fetch.well_known import open_site

    package = parse_name(address)
    site = open_site(package) if package.kind == "site" else None
    if not site:
        raise UserError(f"{package.source} has no well-known index of skills")
    place = package.source.removeprefix("https://")
    rows = [
        {
            "name": name,
            "source": place,
            "pkg": f"{place}@{folder_name(name)}",
            "description": text(skill.get("description")),
        }
        for name, skill in site.skills.items()
    ]
    return package.source, json.dumps({"schemaVersion": SCHEMA, "skills": rows}).encode()
