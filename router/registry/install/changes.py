"""What an update brings: every file that changes, and a diff that opens with the files that matter most."""

import difflib
import os
from collections.abc import Iterator
from dataclasses import dataclass

from router.registry.fetch.bundle import Bundle
from router.registry.install.lock import Installed
from router.registry.wording import shown_path
from router.storage.files import read_bounded
from router.text import quoted

MOST_LINES = 200
LONGEST_LINE = 1_000
LARGEST_COMPARED = 50_000_000
# difflib's time grows with the square of its input, so a long file is compared a stretch at a time.
_STRETCH = 2_000
_SCRIPTS = (
    ".py",
    ".sh",
    ".bash",
    ".zsh",
    ".js",
    ".mjs",
    ".cjs",
    ".ts",
    ".rb",
    ".pl",
    ".php",
    ".ps1",
    ".bat",
    ".cmd",
)


@dataclass
class Changes:
    lines: list[str]
    is_cut: bool


@dataclass
class _Line:
    ours: str
    theirs: str | None = None  # A line of the file, which is only ever shown in quotes.


def changes(old: Installed, bundle: Bundle, whole: bool) -> Changes:
    """Unless it is to be `whole`, the diff is cut short. The list of files never is."""
    everything = sorted(old.files.keys() | bundle.hashes.keys(), key=lambda path: (_rank(path, bundle), path))
    edited = set(old.changed()) if os.path.isdir(old.folder) else set()
    listing = []
    for path in everything:
        if kind := _kind_of_change(path, old, bundle):
            remark = " (you changed it too, and yours is kept)" if path in edited else ""
            listing.append(f"  {kind}: {shown_path(path)}{remark}")
    rewritten = [path for path in everything if bundle.hashes.get(path) not in (None, old.files.get(path))]
    diff = _shown(_diff(rewritten, old, bundle), whole)
    return Changes(listing + diff.lines, diff.is_cut)


def _rank(path: str, bundle: Bundle) -> int:
    """What the model obeys, then what it runs, then the rest."""
    if path == "SKILL.md":
        return 0
    is_program = path in bundle.executables or bundle.files.get(path, b"").startswith(b"#!")
    return 1 if is_program or path.lower().endswith(_SCRIPTS) else 2


def _kind_of_change(path: str, old: Installed, bundle: Bundle) -> str:
    if path not in old.files:
        return "added"
    if path not in bundle.files:
        return "removed"
    if old.files[path] != bundle.hashes[path]:
        return "changed"
    on_disk = old.file_on_disk(path)
    if path in bundle.executables and on_disk and not os.access(on_disk, os.X_OK):
        return "made executable"
    return ""


def _shown(diff: Iterator[_Line], whole: bool) -> Changes:
    shown = Changes([], is_cut=False)
    for line in diff:
        if not whole and len(shown.lines) == MOST_LINES:
            shown.is_cut = True
            break
        if line.theirs is None:
            shown.lines.append(f"  {line.ours}")
            continue
        longest = len(line.theirs) if whole else LONGEST_LINE
        shown.is_cut |= len(line.theirs) > longest
        shown.lines.append(f"  {line.ours}{quoted(line.theirs, longest)}")
    return shown


def _diff(paths: list[str], old: Installed, bundle: Bundle) -> Iterator[_Line]:
    for path in paths:
        if _is_binary(bundle.files[path]):
            yield _Line(f"--- {shown_path(path)} is not text")
            continue
        yield _Line(f"--- {shown_path(path)}")
        before = _lines_of(_installed_content(old, path))
        after = _lines_of(bundle.files[path])
        for start in range(0, max(len(before), len(after)), _STRETCH):
            yield from _compare(before[start : start + _STRETCH], after[start : start + _STRETCH], start)


def _installed_content(old: Installed, path: str) -> bytes:
    """Empty if there is nothing of ours to compare with, so that all of the new file shows."""
    if path not in old.files or not (on_disk := old.file_on_disk(path)):
        return b""
    try:
        content = read_bounded(on_disk, LARGEST_COMPARED)
    except ValueError:
        return b""
    return b"" if _is_binary(content) else content


def _is_binary(content: bytes) -> bool:
    """A stray NUL, or a stray byte of another encoding, does not hide a file's text."""
    return b"\0" in content and "\ufffd" in content.decode(errors="replace")


def _lines_of(content: bytes) -> list[str]:
    return [line.decode(errors="replace") for line in content.splitlines()]


def _compare(before: list[str], after: list[str], lines_above: int) -> Iterator[_Line]:
    for hunk in difflib.SequenceMatcher(a=before, b=after).get_grouped_opcodes(1):
        _, _, _, first_line, _ = hunk[0]
        yield _Line(f"@@ line {lines_above + first_line + 1}")
        for operation, old_start, old_end, new_start, new_end in hunk:
            if operation == "equal":
                yield from (_Line(" ", text) for text in after[new_start:new_end])
            else:
                yield from (_Line("-", text) for text in before[old_start:old_end])
                yield from (_Line("+", text) for text in after[new_start:new_end])
