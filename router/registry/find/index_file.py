"""Reads a registry's index.json."""

from router.errors import UserError
from router.registry.package import is_registry_name
from router.registry.row import Row
from router.storage.documents import parse_object
from router.storage.json_values import mapping

SCHEMA = 1


def parse_index(content: bytes, label: str, is_ours: bool = False) -> list[Row]:
    """Rows with no name or no usable `pkg` are left out. Only a copy that we wrote may hold a site's full URL."""
    index = parse_object(content, label)
    if index.get("schemaVersion") != SCHEMA:
        raise UserError(f'{label} does not have "schemaVersion": {SCHEMA}, the only one that this release reads')
    listed = index.get("skills")
    if not isinstance(listed, list):
        raise UserError(f'{label} has no "skills" list')
    rows = [
        row
        for row in (Row(mapping(given)) for given in listed)
        if row.name and (is_ours or is_registry_name(row.pkg))
    ]
    if listed and not rows:
        raise UserError(f'{label} has no row with a "name" and a "pkg" of the form owner/repo@skill')
    return rows
