"""Reads a file of arrays that was written once and never changes.

It is mapped, not loaded, so a message touches only the pages of its own terms. SQLite would serve, but
importing it takes half of the hook's budget.
"""

import marshal
import mmap
from bisect import bisect_left

# Two counts of a term's holders, and the strongest holders' ids and weights.
Postings = tuple[int, int, memoryview, memoryview]
_NOTHING = memoryview(b"")


class Tables:
    def __init__(self, path: str) -> None:
        """With no path, every section is empty."""
        self.path = path
        self._sections: dict[str, memoryview] = {}
        self._postings: dict[tuple[str, int], Postings] = {}
        if path:
            with open(path, "rb", buffering=0) as file:
                whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            # The last eight bytes say where the table of contents starts.
            for name, (kind, start, end) in marshal.loads(whole[int.from_bytes(whole[-8:]) :]).items():
                self._sections[name] = whole[start:end].cast(kind)

    def array(self, name: str) -> memoryview:
        return self._sections.get(name, _NOTHING)

    def count(self, name: str) -> int:
        """How many items a list holds."""
        return max(0, len(self.array(f"{name}.bounds")) - 1)

    def item(self, name: str, number: int) -> memoryview:
        bounds = self.array(f"{name}.bounds")
        return self.array(name)[bounds[number] : bounds[number + 1]]

    def position(self, name: str, key: int) -> int:
        """Where a key stands in a sorted array, or -1."""
        keys = self.array(name)
        at = bisect_left(keys, key)
        return at if at < len(keys) and keys[at] == key else -1

    def postings(self, name: str, key: int) -> Postings:
        found = self._postings.get((name, key))
        if found is None:
            found = 0, 0, _NOTHING, _NOTHING
            if (at := self.position(f"{name}.keys", key)) >= 0:
                holders, headliners, start, end = self.array(f"{name}.facts")[4 * at : 4 * at + 4]
                found = (
                    holders,
                    headliners,
                    self.array(f"{name}.ids")[start:end],
                    self.array(f"{name}.weights")[start:end],
                )
            self._postings[name, key] = found
        return found

    def problems(self) -> list[str]:
        """A line for each source file that could not be read as it was meant."""
        return [str(self.item("problems", number), "utf-8") for number in range(self.count("problems"))]
