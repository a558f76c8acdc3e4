"""One skill's files, fetched once and held in memory: these bytes are scanned, and these bytes are installed."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

from router.catalog.skill import Skill
from router.registry.fetch.choice import skill_in
from router.registry.package import folder_name


@dataclass
class Bundle:
    skill: Skill
    names: tuple[str, ...]  # Its name, then that of the folder where it was found.
    commit: str
    place: str = ""  # Its folder in the source.
    files: dict[str, bytes] = field(default_factory=dict)
    executables: set[str] = field(default_factory=set)
    left_out: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return folder_name(self.names[0])

    @property
    def inner_names(self) -> list[str]:
        """Of the skills in its subfolders, which would be installed with it."""
        names = []
        for path, content in self.files.items():
            if path.endswith("/SKILL.md"):
                names += [path.split("/")[-2], skill_in(content).alias]
        return names

    @cached_property
    def hashes(self) -> dict[str, str]:
        return {path: hashlib.sha256(content).hexdigest() for path, content in sorted(self.files.items())}

    @cached_property
    def hash(self) -> str:
        listing = [(path, digest, path in self.executables) for path, digest in self.hashes.items()]
        return hashlib.sha256(ascii(listing).encode()).hexdigest()
