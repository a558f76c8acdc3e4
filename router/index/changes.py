"""Compares a scan with what is already indexed."""

import os
from hashlib import blake2b

from router.catalog.scan import Scan
from router.catalog.source import Source
from router.index.view import View, all_views, view_path

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# An upgrade that touches these may change what a profile holds.
CODE_FOLDERS = [f"{_PACKAGE}/{name}" for name in ("catalog", "index", "language", "language/words")]


class Changes:
    def __init__(self, source: Source) -> None:
        self.scan: Scan = source.scan()
        self.code = _code_digest(self.scan)
        rows = sorted(entry.row() for entry in self.scan.entries.values())
        self.digest = blake2b(ascii((self.code, rows)).encode(), digest_size=12).hexdigest()
        # Any project's index will do as a start: they share the user's and the plugins' skills.
        usable = [view for view in all_views() if view.code == self.code]
        own = view_path(source)
        self.base: View | None = max(
            usable,
            key=lambda view: (view.digest == self.digest, view.path == own, view.index_stamp),
            default=None,
        )

    @property
    def is_indexed(self) -> bool:
        return self.base is not None and self.base.digest == self.digest


def _code_digest(scan: Scan) -> str:
    digest = blake2b(digest_size=12)
    for folder in CODE_FOLDERS:
        for child in scan.children(folder):
            if child.is_file():
                with open(child.path, "rb") as file:
                    digest.update(file.read())
    return digest.hexdigest()
