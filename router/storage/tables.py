"""Reads a file of arrays that was written once and never changes.

It is mapped, not loaded, so a message touches only the pages of its own terms. SQLite would serve, but
importing it takes half of the hook's budget.
"""

import marshal
import mmap
from bisect import bisect_left

# Two counts of a term's holders, and the strongest holders' ids and weights.
Postings = tuple[int, int, memoryview | list[int], memoryview | list[int]]
_NOTHING = memoryview(b"")


def map_file(path: str) -> mmap.mmap:
    with open(path, "rb", buffering=0) as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def open_tables(path: str) -> "Tables":
    return _tables_in(memoryview(map_file(path)), path)


def load_tables(path: str) -> "Tables":
    """A copy in memory, which keeps no hold on the file."""
    with open(path, "rb") as file:
        return _tables_in(memoryview(file.read()), path)


def _tables_in(whole: memoryview, path: str) -> "Tables":
    contents = marshal.loads(whole[int.from_bytes(whole[-8:]) :])  # The last eight bytes say where they start.
    return Tables(path, {name: whole[start:end].cast(kind) for name, (kind, start, end) in contents.items()})


class Tables:
    def __init__(self, path: str = "", sections: dict[str, memoryview] | None = None) -> None:
        self.path = path
        self._sections = sections or {}

    def array(self, name: str) -> memoryview:
        return self._sections.get(name, _NOTHING)

    def count(self, name: str) -> int:
        """How many items a list holds."""
        return max(0, len(self.array(f"{name}.bounds")) - 1)

    def item(self, name: str, number: int) -> memoryview:
        bounds = self.array(f"{name}.bounds")
        return self.array(name)[bounds[number] : bounds[number + 1]]

    def texts(self, name: str) -> list[str]:
        return [str(self.item(name, number), "utf-8") for number in range(self.count(name))]

    def position(self, name: str, key: int) -> int:
        """Where a key stands in a sorted array, or -1."""
        keys = self._sections.get(name, _NOTHING)
        at = bisect_left(keys, key)
        return at if at < len(keys) and keys[at] == key else -1

    def postings(self, name: str, key: int) -> Postings:
        at = self.position(f"{name}.keys", key)
        if at < 0:
            return 0, 0, _NOTHING, _NOTHING
        sections = self._sections
        holders, headliners, start, end = sections[f"{name}.facts"][4 * at : 4 * at + 4]
        return holders, headliners, sections[f"{name}.ids"][start:end], sections[f"{name}.weights"][start:end]
