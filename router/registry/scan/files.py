"""Reads a package for what is plainly harmful (findings), and for all else that it could do (advisories)."""

import posixpath
import re

from router.registry.fetch.bundle import Bundle
from router.registry.scan import harms, hidden, python_imports, scripts
from router.registry.scan.excerpts import Excerpt, allowances, excerpt_of
from router.registry.scan.kinds import MARKUP, Kind, extension_of, kind_of
from router.registry.scan.loaded import Layout
from router.registry.scan.report import Report
from router.text import quoted

__all__ = ["Report", "scan"]

LONGEST_PATH = 120
_LFS_POINTER = re.compile(rb"version https://git-lfs\.[\w./]+\r?\noid sha256:\w+\r?\nsize \d+\s*")
# In lower case. Apart, each is found fast.
_SCRIPT_IN_MARKUP = [
    re.compile(pattern) for pattern in (r"<(?:\w+:)?script\b", "javascript:", r"on(?<=[\s/\"']on)[a-z]{3,30}\s?=")
]


def scan(bundle: Bundle, own_patterns: list[str]) -> Report:
    files = bundle.files
    kinds = {path: kind_of(path, content, path in bundle.executables) for path, content in files.items()}
    modules = python_imports.parse_all({path: files[path] for path in files if kinds[path] is Kind.PYTHON})
    shares = _shares(files, kinds)
    layout = Layout(files)

    report = Report()
    for path in bundle.left_out:
        report.extend(_about(path, Report(advisories=["a submodule or a dangling link, left out"])))
    for path, content in sorted(files.items()):
        kind = kinds[path]
        text = _text_of(content)
        notes = layout.check(path, text)
        notes.findings += [f"matches your pattern {own!r}" for own in own_patterns if _matches(own, path, text)]
        if kind not in (Kind.MEDIA, Kind.BINARY) or extension_of(path) == "md":
            notes.extend(_check_characters(text))
        if _LFS_POINTER.fullmatch(content):
            notes.advisories.append("is a Git LFS pointer, and its content is not fetched")
        elif kind is Kind.DOCUMENT:
            notes.advisories += _check_document(path, text, excerpt_of(text, shares[path]))
        elif kind is not Kind.MEDIA:
            notes.extend(scripts.check(path, kind, excerpt_of(text, shares[path]), modules))
        report.extend(_about(path, notes))
    return report


def _shares(files: dict[str, bytes], kinds: dict[str, Kind]) -> dict[str, int]:
    """Scripts have an allowance of their own, so that long documents do not crowd them out."""
    groups = ({Kind.DOCUMENT, Kind.BINARY}, {Kind.PYTHON, Kind.SHELL, Kind.OTHER_SCRIPT})
    shares: dict[str, int] = {}
    for group in groups:
        shares |= allowances({path: len(files[path]) for path in files if kinds[path] in group})
    return shares


def _about(path: str, notes: Report) -> Report:
    """A file's advisories make one line, so that a short list shows many files."""
    name = quoted(path, LONGEST_PATH)
    report = Report([f"{name}: {finding}" for finding in dict.fromkeys(notes.findings)])
    if notes.advisories:
        report.advisories.append(f"{name}: {'; '.join(notes.advisories)}")
    return report


def _text_of(content: bytes) -> str:
    """Without its zero bytes, UTF-16 text and the strings of a program can be searched too."""
    return content.replace(b"\0", b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _matches(pattern: str, path: str, text: str) -> bool:
    """A pattern that ends in / is a folder, and one that starts with a dot ends a file's name. Others are text."""
    if pattern.endswith("/") and "://" not in pattern:
        is_in_folder = f"/{pattern.lstrip('/')}".lower() in f"/{path}".lower()
        return is_in_folder or (" " in pattern and pattern.lower() in text.lower())
    if pattern.startswith(".") and "/" not in pattern:
        return posixpath.basename(path).lower().endswith(pattern.lower())
    return pattern.lower() in text.lower()


def _check_characters(text: str) -> Report:
    if hidden.has_hidden_text(text):
        return Report(findings=["holds hidden Unicode text"])
    if hidden.has_invisible_characters(text):
        return Report(advisories=["holds invisible characters"])
    return Report()


def _check_document(path: str, text: str, searched: Excerpt) -> list[str]:
    advisories = [f"documents a command that {harm}" for harm in harms.harms_in(searched.text)]
    if searched.is_cut:
        advisories.append("has too many commands to read them all")
    if phrase := hidden.steering_phrase(text):
        advisories.append(f"says {quoted(phrase)}")
    if extension_of(path) in MARKUP and _has_script(text.lower()):
        advisories.append("cannot be judged: it holds a script for a browser")
    return advisories


def _has_script(markup: str) -> bool:
    return any(pattern.search(markup) for pattern in _SCRIPT_IN_MARKUP)
