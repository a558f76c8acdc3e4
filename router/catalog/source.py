"""What the catalogue and the index need from a host in order to find its skills."""

from typing import Protocol

from router.catalog import Entry
from router.catalog.walk import Walk


class Source(Protocol):
    title: str
    arguments: list[str]  # What router/hook/refresh.py needs to make this source again.

    @property
    def key(self) -> str:
        """Equal for two sources whose scans read the same folders."""

    def walk(self) -> Walk: ...

    def barrier(self, entry: Entry, alias: str, switches: dict[str, list[str]]) -> str: ...
