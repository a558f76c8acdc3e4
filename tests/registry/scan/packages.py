"""Scans packages that exist only in memory. Their scripts are text, and are never run."""

from router.catalog.skill import Skill
from router.registry.fetch.bundle import Bundle
from router.registry.scan.files import scan


def scanned(files, executables=()):
    contents = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
    return scan(Bundle(Skill(""), ("example",), "", files=contents, executables=set(executables)), [])


def advice(path, text):
    return "\n".join(scanned({path: text}).advisories)
