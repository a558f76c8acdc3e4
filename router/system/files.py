"""What a system lets a file be called, and what it takes to delete one."""

import os
import re
import shutil
import sys
from contextlib import suppress

from router.errors import UserError

# A device, whatever its extension; a character that is barred, or opens a hidden stream; an ending that would be
# dropped; or the short alias by which another file, such as .git, may be reached.
_NOT_ON_WINDOWS = re.compile(
    r"""
    \A (con | prn | aux | nul | conin\$ | conout\$ | (com|lpt)[1-9¹²³]) \ * (\.|\Z)
    | [<>:"|?*\\\x00-\x1f]
    | [.\ ] \Z
    | \A [^.]{1,6} ~\d+ (\.[^.]{1,3})? \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_reserved_on_windows(name: str) -> bool:
    return bool(_NOT_ON_WINDOWS.search(name))


def can_be_named(name: str) -> bool:
    """Whether writing under this name, which is one part of a path, makes a new file of that very name."""
    return sys.platform != "win32" or not is_reserved_on_windows(name)


def require_nameable(name: str) -> None:
    if not can_be_named(name):
        raise UserError(f"Windows lets no folder be named {name}. Nothing was changed.")


def delete_tree(top: str) -> None:
    """As far as it can. A read-only folder would stop it, and on Windows a read-only file, as git's are."""
    for folder, _, files in os.walk(top):
        paths = [folder]
        if sys.platform == "win32":
            paths += [os.path.join(folder, name) for name in files]
        for path in paths:
            with suppress(OSError):
                os.chmod(path, 0o700)
    shutil.rmtree(top, ignore_errors=True)
