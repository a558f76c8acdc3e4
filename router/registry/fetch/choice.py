"""Finds the one skill that a package names, among those of its source."""

import contextlib
import copy
import hashlib
import posixpath
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from router.catalog.skill import LARGEST_FILE, Skill, parse_skill
from router.errors import UserError
from router.registry.fetch.builds import for_host
from router.registry.fetch.contents import contents_of, resolve
from router.registry.fetch.tree import NEVER_PACKAGED, Denied, Tree, mount, shown, under
from router.registry.package import Package, folder_name
from router.storage.json_values import mapping
from router.text import truth_of

DEEPEST_SKILL = 7
MOST_LISTED = 30
# A skill under one of these illustrates, tests or translates the skill of that name that stands elsewhere.
_SIDE_FOLDERS = {"docs", "example", "examples", "fixtures", "templates", "test", "testdata", "tests"}


class NotFound(UserError):
    """The source has no such skill."""


class Ambiguous(UserError):
    """The source has several different skills of that name."""


@dataclass
class Candidate:
    folder: str
    folder_name: str  # For the root, the source's own name.
    skill: Skill
    file: str  # Its SKILL.md, with any link followed.

    @property
    def name(self) -> str:
        return self.skill.alias or self.folder_name

    @property
    def is_internal(self) -> bool:
        return bool(truth_of(mapping(self.skill.keys.get("metadata")).get("internal")))


@dataclass
class Chooser:
    tree: Tree
    package: Package
    host: str
    most_bytes: int
    locked_files: Mapping[str, str]  # The hashes of what was installed from this package before.

    def choose(self) -> tuple[Candidate, bool]:
        """The skill, and whether the source has another of its name, so that only its folder identifies it."""
        start = resolve(self.tree, self.package.subpath)
        if start is None or start == ".." or start.startswith("/"):
            raise NotFound(f"{self.package} is a link that leads to nothing in the repository.")
        is_skill_folder = posixpath.join(start, "SKILL.md") in self.tree
        if is_skill_folder and (self.package.subpath or not self.package.skill):
            named = self._candidate(start)
            if self._matching([named]):
                return named, False
        namesakes = self._search(start)
        return self._narrow(namesakes), len(namesakes) > 1

    def _search(self, start: str) -> list[Candidate]:
        """Other submodules than those named for the skill are fetched only if it is found nowhere else."""
        wanted = self.package.skill
        for path in self._submodules(start):
            if wanted and is_called(posixpath.basename(path), wanted):
                mount(self.tree, path)
        candidates = self._candidates(start)
        if not self._matching(candidates) and (submodules := self._submodules(start)):
            for path in submodules:
                with contextlib.suppress(Denied):
                    mount(self.tree, path)
            candidates = self._candidates(start)
        matching = self._matching(candidates)
        names = sorted({candidate.name for candidate in candidates if not candidate.is_internal})
        if matching and (wanted or len(names) == 1):
            return matching
        if not names:
            raise NotFound(f"{self.package} holds no SKILL.md.")
        problem = f"has no skill named {shown(wanted)}" if wanted else "holds several skills, so add @SKILL"
        raise NotFound(f"{self.package.source} {problem}. It has: {listed(names)}.")

    def _submodules(self, start: str) -> list[str]:
        inside = under(self.tree, start)
        return [posixpath.join(start, path) for path, member in inside.items() if member.kind == "submodule"]

    def _candidates(self, start: str) -> list[Candidate]:
        candidates = []
        for path in sorted(under(self.tree, start)):
            *folders, name = path.split("/")
            if name == "SKILL.md" and len(folders) <= DEEPEST_SKILL and set(folders).isdisjoint(NEVER_PACKAGED):
                candidates.append(self._candidate(posixpath.dirname(posixpath.join(start, path))))
        return candidates

    def _candidate(self, folder: str) -> Candidate:
        file = resolve(self.tree, posixpath.join(folder, "SKILL.md")) or ""
        member = self.tree.get(file)
        # One that cannot be read is still found by its folder, so that the check of links or of size can say why.
        skill = Skill("", described=False)
        if member and member.kind == "file" and member.size <= 4 * LARGEST_FILE:
            skill = skill_in(member.read())
        return Candidate(folder, posixpath.basename(folder or self.package.path), skill, file)

    def _matching(self, candidates: list[Candidate]) -> list[Candidate]:
        """By the name in the frontmatter, as the skills CLI does; failing that, by the folder's."""
        wanted = self.package.skill
        public = [candidate for candidate in candidates if not candidate.is_internal]
        if not wanted:
            return public or [candidate for candidate in candidates if candidate.folder == self.package.subpath]
        by_name = [candidate for candidate in candidates if is_called(candidate.name, wanted)]
        return by_name or [candidate for candidate in public if is_called(candidate.folder_name, wanted)]

    def _narrow(self, namesakes: list[Candidate]) -> Candidate:
        for prefer in (self._as_locked, self._exactly_named, _published, _at_the_root, self._for_host):
            if len(namesakes) > 1:
                namesakes = prefer(namesakes) or namesakes
        first, *others = sorted(namesakes, key=lambda candidate: (candidate.folder.count("/"), candidate.folder))
        if all(self._are_copies(first, other) for other in others):
            return first
        choices = listed([self._spelled(candidate) for candidate in namesakes])
        raise Ambiguous(
            f"{self.package} could be any of {len(namesakes)} different skills, so nothing was installed. "
            f"Name one of: {choices}."
        )

    def _as_locked(self, namesakes: list[Candidate]) -> list[Candidate]:
        if not self.locked_files:
            return []
        return [
            candidate for candidate in namesakes if self.locked_files.items() <= self._hashes(candidate).items()
        ]

    def _exactly_named(self, namesakes: list[Candidate]) -> list[Candidate]:
        """Different names, such as C and C++, can have one folder name."""
        if len({candidate.name.lower().replace(" ", "-") for candidate in namesakes}) == 1:
            return []
        return [candidate for candidate in namesakes if candidate.name.lower() == self.package.skill.lower()]

    def _for_host(self, namesakes: list[Candidate]) -> list[Candidate]:
        folders = for_host({candidate.folder: candidate.skill.description for candidate in namesakes}, self.host)
        return [candidate for candidate in namesakes if candidate.folder in folders]

    def _are_copies(self, first: Candidate, other: Candidate) -> bool:
        if first.skill != other.skill:
            return False
        hashes = self._hashes(first)
        return bool(hashes) and hashes == self._hashes(other)

    def _hashes(self, candidate: Candidate) -> dict[str, str]:
        """Empty for one that could not be installed."""
        try:
            contents = contents_of(self.tree, candidate.folder)
        except Denied:
            return {}
        if not contents.is_within(self.most_bytes):
            return {}
        return {path: hashlib.sha256(member.read()).hexdigest() for path, member in contents.files.items()}

    def _spelled(self, candidate: Candidate) -> str:
        choice = copy.copy(self.package)
        choice.subpath = candidate.folder
        choice.skill = ""
        return str(choice)


def _published(namesakes: list[Candidate]) -> list[Candidate]:
    """Without examples, internal skills, and those whose SKILL.md is only a link to another's."""
    real_files = {posixpath.join(candidate.folder, "SKILL.md") for candidate in namesakes}
    published = []
    for candidate in namesakes:
        is_link = candidate.file in real_files and posixpath.dirname(candidate.file) != candidate.folder
        is_aside = candidate.folder.partition("/")[0] in _SIDE_FOLDERS and "/" in candidate.folder
        if not (is_link or is_aside or candidate.is_internal):
            published.append(candidate)
    return published


def _at_the_root(namesakes: list[Candidate]) -> list[Candidate]:
    """It holds the others, and has no path by which to be named."""
    return [candidate for candidate in namesakes if not candidate.folder]


def is_called(name: str, wanted: str) -> bool:
    """In any case, or as its folder would be named. So C++ answers to c, but C does not answer to c++."""
    typed = unicodedata.normalize("NFKC", wanted).lower()
    return name.lower() == wanted.lower() or folder_name(name) == re.sub(r"[\s:-]+", "-", typed)


def listed(names: list[str]) -> str:
    listing = ", ".join(map(shown, names[:MOST_LISTED]))
    if len(names) > MOST_LISTED:
        listing += f" and {len(names) - MOST_LISTED:,} more"
    return listing or "nothing"


def skill_in(content: bytes) -> Skill:
    return parse_skill(content.decode("utf-8-sig", "replace").replace("\r\n", "\n"))
