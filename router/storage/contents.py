"""Every file that the router writes in $SM_HOME, or that an earlier release wrote.

$SM_HOME may be a folder that holds the user's own things, so `sm init --uninstall --purge` deletes only these.
config.yaml, policy.yaml and lexicon/ are not among them: the user writes those.
"""

import os
import re

from router.storage import home
from router.storage.files import remove
from router.system.paths import joinpath, normpath

_HASHED = r"(known-)?[0-9a-f]{8,}(-[0-9a-f]+)*(\.[a-z]+)*"
_DRAFT = r"(\.\d+\.tmp|\.draft)?"  # What a killed write leaves.
_ANY = rb""
_DOCUMENT = rb'\s*\{\s*"format":\s*\d'
_OPENING_BYTES = 4096

# By folder, children first: a pattern for each name, and one for how the file opens if the name is a common one.
STORED: dict[str, dict[str, bytes]] = {
    "cache/backgrounds": {_HASHED: _ANY},
    "cache/conversations": {r"[0-9A-Za-z-]+": _ANY},
    "cache/held": {_HASHED: _ANY},
    "cache/indexes": {_HASHED: _ANY},
    "cache/reported": {_HASHED: _ANY},
    "cache/reviewed": {_HASHED: _ANY, "known": _ANY},
    "cache/rules": {_HASHED: _ANY},
    "cache/shelves": {_HASHED: _ANY},
    "cache/views": {_HASHED: _ANY},
    "cache": {"bundled|found|searches|slow-streak|slow-told": _ANY},
    "learnt": {r"[0-9a-f]{12}\.tsv": _ANY},
    "registry": {r"(index|[0-9a-f]{8})\.json": rb'.*"(schemaVersion|pkg)"', "synced": rb"\Z"},
    "": {
        r"(declined|history|installations|skills-lock|taught|trusted)\.json|log\.jsonl": _DOCUMENT,
        r"hook\.log(\.1)?": rb"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d |\Z",
        r"usage\.tsv(\.1)?": rb"\d+\t\d+\t|\Z",
    },
}


def stored_files() -> list[str]:
    found = []
    for folder, kinds in STORED.items():
        if not os.path.isdir(home(folder)):
            continue
        for name in sorted(os.listdir(home(folder))):
            path = joinpath(home(folder), name)
            if os.path.isfile(path) and not os.path.islink(path) and _is_one_of(kinds, path):
                found.append(path)
    return found


def empty_folders() -> list[str]:
    """Before the router has stored anything: those of its folders that the user has made already."""
    if stored_files():
        return []
    return [folder for folder in STORED if os.path.isdir(home(folder)) and not os.listdir(home(folder))]


def delete_stored_files() -> None:
    for path in stored_files():
        remove(path)


def delete_empty_folders(kept: list[str]) -> None:
    for folder in STORED:
        path = normpath(home(folder))
        if folder not in kept and os.path.isdir(path) and not os.path.islink(path) and not os.listdir(path):
            os.rmdir(path)


def _is_one_of(kinds: dict[str, bytes], path: str) -> bool:
    for name, opening in kinds.items():
        found = re.fullmatch(f"(?:{name})(?P<draft>{_DRAFT})", os.path.basename(path))
        if found:
            return opening == _ANY or bool(found["draft"]) or _opens_with(opening, path)
    return False


def _opens_with(opening: bytes, path: str) -> bool:
    with open(path, "rb") as file:
        head = file.read(_OPENING_BYTES).removeprefix(b"\xef\xbb\xbf")
    return bool(re.match(opening, head, re.DOTALL))
