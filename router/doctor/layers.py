"""A host's settings as a stack of files, and the places where an administrator adds to that stack."""

import getpass
import os
import plistlib
import stat
import sys
from dataclasses import dataclass
from pathlib import Path
from xml.parsers.expat import ExpatError

from router.doctor.finding import Finding
from router.settings import LARGEST_FILE
from router.storage.files import read_bounded
from router.storage.json_values import mapping
from router.system.paths import joinpath

# Where macOS keeps what device management sends.
MANAGED_PREFERENCES = "/Library/Managed Preferences"


@dataclass(frozen=True)
class Layer:
    path: str
    settings: dict[str, object]
    is_managed: bool = False  # An administrator's, which the user cannot change.

    def value(self, key: str) -> object:
        """Of a dotted key; None if it is not set."""
        found: object = self.settings
        for part in key.split("."):
            found = mapping(found).get(part)
        return found

    def error(self, problem: str) -> Finding:
        """For a setting here that stops the hook."""
        remedy = "Ask your administrator to change that setting." if self.is_managed else "Remove that setting."
        return Finding("hook", self.path, problem, remedy, is_error=True)


def deciding(layers: list[Layer], key: str) -> Layer:
    """Of layers given weakest first, the one whose value holds. An empty one if none has the key."""
    for layer in reversed(layers):
        if layer.value(key) is not None:
            return layer
    return Layer("", {})


def managed_preferences(domain: str) -> Layer:
    """One program's profile on macOS: the user's, or else the device's. Empty on any other system."""
    if not os.path.isdir(MANAGED_PREFERENCES):
        return Layer("", {})
    for folder in (joinpath(MANAGED_PREFERENCES, getpass.getuser()), MANAGED_PREFERENCES):
        path = joinpath(folder, f"{domain}.plist")
        try:
            return Layer(path, mapping(plistlib.loads(read_bounded(path, LARGEST_FILE))), is_managed=True)
        except (OSError, ValueError, ExpatError):
            continue
    return Layer("", {})


def is_closed_to_users(path: str) -> bool:
    """Whether only root can change the file and the folders above it. Windows's access lists are not read."""
    if sys.platform == "win32":
        return True
    given, real = Path(path).absolute(), Path(path).resolve()
    for place in (real, *real.parents, *given.parents):
        status = place.stat()
        if status.st_uid != 0 or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
            return False
    return True
