"""$SM_HOME/installations.json: where the router is set up, and what undoing that needs to know.

It holds no content of the user's files, since a host's settings may hold keys.
"""

import os
from dataclasses import asdict, dataclass, field
from typing import Any

from router.errors import UserError
from router.storage import home
from router.storage.documents import read_document, write_document
from router.storage.files import remove
from router.system.paths import realpath

FILE = "installations.json"
FORMAT = 1
_SHAPE: dict[str, type] = {"installations": list, "files": dict, "folders_made": list, "folders_found": list}


@dataclass
class Original:
    """How a file was before the router first wrote to it."""

    existed: bool
    lacked_final_newline: bool = False
    blank_text: str | None = None  # Of a JSON file that held only white space.
    # The white space in each object or list that we may add to, by its keys joined with "/".
    containers: dict[str, str] = field(default_factory=dict)


@dataclass
class Installation:
    host: str
    project: str  # Empty for the user's.
    hook_file: str
    # The router's files and blocks that came with the project, and so outlast this installation.
    inherited: list[str] = field(default_factory=list)


@dataclass
class Record:
    installations: list[Installation] = field(default_factory=list)
    files: dict[str, Original] = field(default_factory=dict)  # By real path.
    folders_made: list[str] = field(default_factory=list)
    folders_found: list[str] = field(default_factory=list)  # Those of $SM_HOME that the user had made.

    def original_of(self, path: str) -> Original:
        """An earlier release kept no record. A file that it wrote to counts as made by it, unless it is a link."""
        assumed = Original(existed=os.path.islink(path), lacked_final_newline=True)
        return self.files.get(realpath(path), assumed)

    def installation_in(self, hook_file: str) -> Installation | None:
        return next((found for found in self.installations if found.hook_file == hook_file), None)

    def drop_installation(self, hook_file: str) -> None:
        self.installations = [found for found in self.installations if found.hook_file != hook_file]


def read_record() -> Record:
    try:
        document: Any = read_document(FILE, FORMAT, _SHAPE)
    except UserError as error:
        raise UserError(f"{error}. Mend or delete it; nothing was changed.") from error
    if document is None:
        return Record()
    try:
        return Record(
            installations=[Installation(**fields) for fields in document["installations"]],
            files={path: Original(**fields) for path, fields in document["files"].items()},
            folders_made=document["folders_made"],
            folders_found=document["folders_found"],
        )
    except TypeError as error:
        raise UserError(f"{home(FILE)} has a damaged entry. Mend or delete it; nothing was changed.") from error


def write_record(record: Record) -> None:
    if record == Record():
        remove(home(FILE))
    elif record != read_record():
        write_document(FILE, FORMAT, asdict(record))
