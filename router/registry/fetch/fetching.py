"""Fetches a package from a folder, a site or a git repository, and makes a Bundle of its skill."""

import copy
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Protocol

from router.errors import UserError
from router.registry.fetch.bundle import Bundle
from router.registry.fetch.choice import Ambiguous, Candidate, Chooser, NotFound, is_called, skill_in
from router.registry.fetch.contents import contents_of
from router.registry.fetch.git import Repository, open_repository, settle_ref
from router.registry.fetch.local import local_tree
from router.registry.fetch.submodules import Denial, Submodules
from router.registry.fetch.tree import MOST_FILES, Denied, Tree, shown
from router.registry.line_endings import as_locked
from router.registry.package import Package, folder_name


class Locked(Protocol):
    """What the lock knows of a skill that is being updated or restored."""

    commit: str
    files: dict[str, str]
    shared_in: str


def fetch(
    package: Package,
    most_bytes: int,
    commit: str = "",
    host: str = "claude",
    locked: Locked | None = None,
    denial: Denial | None = None,
) -> Bundle:
    """Settles the package's `ref` and `subpath` where only the source can tell them.

    `host` names the agent that the skill is for, since a repository may hold one build for each.
    `denial` is asked about each submodule before it is fetched.
    """
    request = _Request(package, most_bytes, commit, host, locked, denial)
    if package.kind == "folder":
        return request.from_folder()
    if package.kind == "git" or commit or package.ref or package.subpath:
        return request.from_git()
    return request.from_site()


@dataclass
class _Request:
    package: Package
    most_bytes: int
    commit: str
    host: str
    locked: Locked | None
    denial: Denial | None

    @property
    def _locked_files(self) -> dict[str, str]:
        return self.locked.files if self.locked else {}

    def from_folder(self) -> Bundle:
        tree = local_tree(self.package.address, self._locked_files)
        chosen, _ = self._choose(tree, self.package)
        bundle = self._bundle(tree, chosen)
        if self.locked and self.locked.shared_in:  # Then the folder is part of a checkout.
            digests = self.locked.files
            bundle.files = {path: as_locked(file, digests.get(path, "")) for path, file in bundle.files.items()}
        return bundle

    def from_site(self) -> Bundle:
        # These load httpx, which no other source needs.
        from router.registry.fetch.web import Outage
        from router.registry.fetch.well_known import open_site

        package = self.package
        try:
            site = open_site(package)
        except Outage as outage:
            return self._from_git_after(outage)
        if not site:
            if not package.path:
                raise UserError(f"{package.source} has no well-known index of skills.")
            return self.from_git()
        name, tree = site.tree(package.skill)
        if "SKILL.md" not in tree:
            raise UserError(f"{package} has no SKILL.md at its root.")
        whole = copy.copy(package)
        whole.skill = ""
        chosen, _ = self._choose(tree, whole)
        chosen.folder_name = name
        is_wanted = not package.skill or is_called(name, package.skill) or is_called(chosen.name, package.skill)
        if not is_wanted or folder_name(chosen.name) != folder_name(name):
            sent = shown(chosen.name)
            raise UserError(f"{package.source} lists {shown(name)}, but the skill that it sent is named {sent}.")
        return self._bundle(tree, chosen)

    def _from_git_after(self, outage: UserError) -> Bundle:
        """A git server may answer the search for an index with 401 or 403, or be reached only through a mirror."""
        if not self.package.path:
            raise outage
        try:
            return self.from_git()
        except (Denied, NotFound, Ambiguous):
            raise
        except UserError as error:
            raise UserError(f"{outage}; and {error}") from error

    def from_git(self) -> Bundle:
        package = self.package
        with open_repository(package) as repository, ExitStack() as cleanup:
            if package.is_page:
                settle_ref(package, repository.refs)
            commit = repository.fetch(self.commit or package.ref or "HEAD")
            tree = Submodules(self.denial, cleanup).tree(repository, commit)
            try:
                chosen, needs_its_path = self._choose(tree, package)
            except (NotFound, Ambiguous):
                followed = self._follow(repository, tree)
                if not followed:
                    raise
                chosen, needs_its_path = followed, True
            if needs_its_path:
                package.subpath = chosen.folder
            return self._bundle(tree, chosen, commit)

    def _follow(self, repository: Repository, tree: Tree) -> Candidate | None:
        """Finds an installed skill that has since moved or gained a namesake, by way of its locked commit."""
        if not self.locked or self.commit:
            return None
        package = copy.copy(self.package)
        tree = dict(tree)
        try:
            before = repository.tree(repository.fetch(self.locked.commit))
            old, _ = self._choose(before, package)
        except UserError:
            pass  # Its history was rewritten, so only its name is left to go by.
        else:
            if f"{old.folder}/SKILL.md" in tree:
                package.subpath = old.folder
                return self._choose(tree, package)[0]
            _drop_namesakes(tree, before, old)
        package.subpath = ""
        try:
            return self._choose(tree, package)[0]
        except NotFound:
            return None

    def _choose(self, tree: Tree, package: Package) -> tuple[Candidate, bool]:
        return Chooser(tree, package, self.host, self.most_bytes, self._locked_files).choose()

    def _bundle(self, tree: Tree, chosen: Candidate, commit: str = "") -> Bundle:
        contents = contents_of(tree, chosen.folder)
        if self.commit and self.locked:  # A submodule that was left out then is left out now.
            contents.files = {path: file for path, file in contents.files.items() if path in self.locked.files}
        if not contents.is_within(self.most_bytes):
            limit = f"{self.most_bytes >> 10:,} kB (scan.max_archive_kb) or {MOST_FILES:,} files"
            raise Denied(f"it is oversize: over {limit}")
        if not folder_name(chosen.name):
            raise UserError(f"{self.package} is not a usable skill: its name has no letter or digit.")
        if not chosen.skill.described:
            problem = chosen.skill.problem or "SKILL.md cannot be read, or has no description"
            raise UserError(f"{self.package} is not a usable skill: {shown(problem)}.")
        return Bundle(
            skill=chosen.skill,
            names=(chosen.name, chosen.folder_name),
            commit=commit,
            place=chosen.folder,
            files={path: member.read() for path, member in contents.files.items()},
            executables={path for path, member in contents.files.items() if member.is_executable},
            left_out=contents.left_out,
        )


def _drop_namesakes(tree: Tree, before: Tree, old: Candidate) -> None:
    """A skill that already stood beside the installed one, as another skill, is not where that one went."""
    for path, member in before.items():
        if path.endswith("/SKILL.md") and path in tree:
            other = skill_in(member.read())
            name = other.alias or path.split("/")[-2]
            if folder_name(name) == folder_name(old.name) and other.description != old.skill.description:
                del tree[path]
