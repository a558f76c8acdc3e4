"""What the index needs from a host in order to find its skills."""

from typing import Protocol

from router.catalog.scan import Scan


class Source(Protocol):
    key: str  # Equal for two sources whose scans read the same folders.
    arguments: list[str]  # What router/refresh.py needs to make this source again.

    def scan(self) -> Scan: ...
