"""The router's lines in one of git's ignore files. They go first, which leaves the user's exactly as they were."""

import os
import re
from dataclasses import dataclass

from router.hosts.block import BOM
from router.setup.edits import Edit, read_for_edit
from router.setup.record import Original, Record
from router.system.paths import joinpath, realpath, relpath

_WHAT = "the lines that keep this set-up out of git"
_START, _END = b"# skill-matcher start: ", b"# skill-matcher end: "


@dataclass
class IgnoreFile:
    path: str
    top: str  # The real folder that its patterns start from.
    label: str  # Tells one installation's lines from another's.

    def add(self, paths: list[str]) -> Edit:
        content = read_for_edit(self.path)
        before, after = self._around(content or b"")
        targets = [realpath(path) for path in paths]
        if not before + after and os.path.basename(self.path) == ".gitignore":
            targets.append(realpath(self.path))
        patterns = [self._pattern(target) for target in targets if target.startswith(joinpath(self.top, ""))]
        lines = [self._mark(_START), *patterns, self._mark(_END)]
        original = None if _START in (content or b"") else Original(existed=content is not None)
        return Edit(self.path, _WHAT, before + b"".join(lines) + after, original=original)

    def remove(self, record: Record) -> Edit:
        content = read_for_edit(self.path)
        if not content:
            return Edit(self.path, _WHAT, content, is_removal=True)
        rest = b"".join(self._around(content))
        if rest or record.original_of(self.path).existed:
            return Edit(self.path, _WHAT, rest, is_removal=True, is_shared=_START in rest)
        return Edit(self.path, _WHAT, None, is_removal=True)

    def _mark(self, opening: bytes) -> bytes:
        return opening + f"{self.label}\n".encode()

    def _pattern(self, target: str) -> bytes:
        name = relpath(target, self.top)
        escaped = re.sub(r"[\\*?\[ ]", r"\\\g<0>", name).replace("\n", "?")
        return os.fsencode(f"/{escaped}\n")

    def _around(self, content: bytes) -> tuple[bytes, bytes]:
        """What stands before and after our lines, or would if they were there."""
        before, _, rest = content.partition(self._mark(_START))
        if self._mark(_END) in rest:
            return before, rest.partition(self._mark(_END))[2]
        bom = BOM if content.startswith(BOM) else b""
        return bom, content.removeprefix(bom)


def ignore_file_in(folder: str) -> IgnoreFile:
    """For a project that has no repository yet, and may get one."""
    return IgnoreFile(f"{folder}/.gitignore", realpath(folder), "this folder")
