"""Keeps a package that took a login to fetch until the user's yes, whose command must work without the login."""

import base64
import json
import re

from router.registry.fetch.bundle import Bundle
from router.registry.fetch.choice import skill_in
from router.registry.package import Package
from router.storage import home, private_path
from router.storage.cache import expire
from router.storage.files import read_or_empty, remove, write_atomically
from router.text import without_login

FOLDER = ("cache", "held")
DAYS = 7


def has_login(package: Package) -> bool:
    return without_login(package.address) != package.address


def hold(package: Package, bundle: Bundle) -> None:
    expire("held", DAYS * 86_400)
    held = {
        "package": _key_of(package),
        "subpath": package.subpath,
        "names": bundle.names,
        "commit": bundle.commit,
        "place": bundle.place,
        "files": {path: base64.b64encode(content).decode() for path, content in bundle.files.items()},
        "executables": sorted(bundle.executables),
        "left_out": bundle.left_out,
    }
    write_atomically(private_path(*FOLDER, bundle.hash), json.dumps(held).encode())


def held_bundle(package: Package, content_hash: str) -> Bundle | None:
    """None unless just this content is held for just this package. As a fetch does, it settles the subpath."""
    if not re.fullmatch("[0-9a-f]{64}", content_hash):
        return None
    try:
        held = json.loads(read_or_empty(home(*FOLDER, content_hash)))
        files = {path: base64.b64decode(content) for path, content in held["files"].items()}
        bundle = Bundle(
            skill=skill_in(files["SKILL.md"]),
            names=tuple(held["names"]),
            commit=held["commit"],
            place=held["place"],
            files=files,
            executables=set(held["executables"]),
            left_out=held["left_out"],
        )
        if held["package"] != _key_of(package) or bundle.hash != content_hash:
            return None
        package.subpath = held["subpath"]
    except (ValueError, KeyError, TypeError):
        return None
    return bundle


def _key_of(package: Package) -> list[str]:
    return [package.source, package.identity, package.ref]


def release(bundle: Bundle) -> None:
    remove(home(*FOLDER, bundle.hash))
