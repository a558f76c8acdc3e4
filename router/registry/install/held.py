"""Keeps a package that took a login to fetch until the user's yes, whose command must work without the login."""

import base64
import json
import os
import re
import time
from contextlib import suppress

from router.catalog.skill import parse_skill
from router.registry.fetch.bundle import Bundle
from router.registry.package import Package
from router.storage.files import read_or_empty, remove, write_atomically
from router.storage.home import home, private_path
from router.text import without_login

FOLDER = ("cache", "held")
DAYS = 7


def has_login(package: Package) -> bool:
    return without_login(package.address) != package.address


def hold(package: Package, bundle: Bundle) -> None:
    _drop_old()
    held = {
        "package": str(package),
        "names": bundle.names,
        "commit": bundle.commit,
        "place": bundle.place,
        "files": {path: base64.b64encode(content).decode() for path, content in bundle.files.items()},
        "executables": sorted(bundle.executables),
        "left_out": bundle.left_out,
    }
    write_atomically(private_path(*FOLDER, bundle.hash), json.dumps(held).encode())


def held_bundle(package: Package, content_hash: str) -> Bundle | None:
    """None unless just this content is held for just this package."""
    if not re.fullmatch("[0-9a-f]{64}", content_hash):
        return None
    try:
        held = json.loads(read_or_empty(home(*FOLDER, content_hash)))
        files = {path: base64.b64decode(content) for path, content in held["files"].items()}
        bundle = Bundle(
            skill=parse_skill(files["SKILL.md"].decode("utf-8-sig", "replace").replace("\r\n", "\n")),
            names=tuple(held["names"]),
            commit=held["commit"],
            place=held["place"],
            files=files,
            executables=set(held["executables"]),
            left_out=held["left_out"],
        )
        return bundle if held["package"] == str(package) and bundle.hash == content_hash else None
    except (ValueError, KeyError, TypeError):
        return None


def release(bundle: Bundle) -> None:
    remove(home(*FOLDER, bundle.hash))


def _drop_old() -> None:
    with suppress(FileNotFoundError), os.scandir(home(*FOLDER)) as files:
        for file in files:
            if file.stat().st_mtime < time.time() - DAYS * 86_400:
                remove(file.path)
