"""Where a skill is and what the host calls it; known without opening its file."""

import os

# In tiebreak order.
ORIGINS = ("project", "user", "plugin", "listed", "bundled")

Stamp = tuple[int, ...]
Row = tuple[str, str, str, bool, Stamp]


def stamp(path: str) -> Stamp:
    """Changes whenever the path does; empty if it is missing. The change time catches back-dated edits."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino


class Entry:
    __slots__ = ("is_command", "name", "origin", "path", "stamp")

    def __init__(self, name: str, origin: str, path: str, is_command: bool, stamp: Stamp) -> None:
        self.name = name
        self.origin = origin
        self.path = path  # Empty for a skill known only from the host's listing.
        self.is_command = is_command
        self.stamp = stamp

    def row(self) -> Row:
        return self.name, self.origin, self.path, self.is_command, self.stamp
