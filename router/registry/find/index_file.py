"""Reads a registry's index.json, a row at a time."""

import io
import os
from collections.abc import Iterator
from typing import BinaryIO

from router.errors import UserError
from router.registry.find.json_stream import JsonError, JsonStream
from router.registry.find.names import is_listed_name, is_site_name
from router.registry.row import Row, parse_row
from router.storage.documents import LARGEST_FILE
from router.storage.json_values import mapping

SCHEMA = 1


def read_rows(file: BinaryIO, label: str, is_of_site: bool = False) -> Iterator[Row]:
    """Leaves out rows with no name or no usable `pkg`. A flaw in the file may raise UserError after the last row.

    Only our own copy of a site's list may name a package by the site's full address.
    """
    is_usable = is_site_name if is_of_site else is_listed_name
    listed = usable = 0
    for record in _records(file, label):
        listed += 1
        row = parse_row(mapping(record))
        if row.name and is_usable(row.pkg):
            usable += 1
            yield row
    # A site's copy is never refused: that would stop every search for one site's sake.
    if listed and not usable and not is_of_site:
        raise UserError(f'{label} has no row with a "name" and a "pkg" of the form owner/repo@skill')


def _records(file: BinaryIO, label: str) -> Iterator[object]:
    if file.seek(0, os.SEEK_END) > LARGEST_FILE:
        raise UserError(f"{label} is larger than {LARGEST_FILE // 1_000_000} MB")
    file.seek(0)
    try:
        with io.TextIOWrapper(file, "utf-8-sig") as text:
            yield from _skills(JsonStream(text), label)
    except JsonError as error:
        raise UserError(f"{label} is not valid JSON in UTF-8: {error}") from error


def _skills(stream: JsonStream, label: str) -> Iterator[object]:
    if stream.peek() != "{":
        stream.value()
        raise UserError(f"{label} must hold a JSON object")
    has_schema = has_skills = False
    for key in stream.keys():  # noqa: SIM118 (it is no dict)
        if key == "skills" and stream.peek() == "[":
            has_skills = True
            yield from stream.items()
        elif key == "schemaVersion":
            has_schema = stream.value() == SCHEMA
        else:
            stream.value()
    stream.finish()
    if not has_schema:
        raise UserError(f'{label} does not have "schemaVersion": {SCHEMA}, the only one that this release reads')
    if not has_skills:
        raise UserError(f'{label} has no "skills" list')
