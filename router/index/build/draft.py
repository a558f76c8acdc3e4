"""A file of tables that is put together on disk, a part at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from router.index.build.tables import Sections, write_blocks

BLOCK = 1_000_000


@dataclass
class _Section:
    path: Path
    dtype: np.dtype[Any]
    size: int = 0

    def blocks(self) -> Iterator[NDArray[Any]]:
        with self.path.open("rb") as file:
            for _ in range(0, self.size, BLOCK):
                yield np.fromfile(file, self.dtype, BLOCK)


class Draft:
    def __init__(self, folder: Path) -> None:
        """Each section grows in a file in `folder`, which the caller deletes."""
        self._folder = folder
        self._sections: dict[str, _Section] = {}

    def size(self, name: str) -> int:
        return self._sections[name].size if name in self._sections else 0

    def append(self, sections: Sections) -> None:
        """Takes the next items of a list, the postings of the next keys, or more of a plain array."""
        moved = {name: self._moved(name, values) for name, values in sections.items()}
        for name, values in moved.items():
            section = self._sections.setdefault(name, _Section(self._folder / name, values.dtype))
            with section.path.open("ab") as file:
                file.write(values.ravel().data)
            section.size += values.size

    def _moved(self, name: str, values: NDArray[Any]) -> NDArray[Any]:
        """The positions in a part count from its own start, and must count from the whole's."""
        table, _, kind = name.rpartition(".")
        if kind == "bounds" and self.size(name):
            values = values[1:] + np.uint64(self.size(table))
        elif kind == "facts":
            earlier = self.size(f"{table}.ids")
            values = values + np.array([0, 0, earlier, earlier], np.uint32)
        return values

    def write(self, path: str) -> None:
        write_blocks(path, {name: section.blocks() for name, section in self._sections.items()})
