"""Fetches the submodules that a skill needs, each at its pinned commit, and never from this machine's disk."""

import posixpath
import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from router.errors import UserError
from router.registry.fetch.credentials import login_of, origin_of
from router.registry.fetch.git import Repository, open_repository
from router.registry.fetch.tree import Denied, Tree
from router.registry.package import Package, parse_name
from router.text import without_login

MOST_SUBMODULES = 20
_REMOTE = re.compile(r"(?:https?|ssh|git)://|[\w.@-]{2,}:(?!//)")
_ROOT_AND_PATH = re.compile(r"(\w+://[^/]+/|[^/]+:(?!//))(.*)")

Denial = Callable[[Package], str]  # Why the policy refuses a package, or "".


class Submodules:
    """With no policy to ask, none is fetched. What is fetched stays readable until `cleanup` closes."""

    def __init__(self, denial: Denial | None, cleanup: ExitStack) -> None:
        self._denial = denial
        self._cleanup = cleanup
        self._tried = 0

    def tree(self, repository: Repository, commit: str) -> Tree:
        """A commit's files, with each submodule ready to be mounted."""
        tree = repository.tree(commit)
        submodules = {path: member for path, member in tree.items() if member.kind == "submodule"}
        urls = repository.submodule_urls(commit) if submodules else {}
        for path, member in submodules.items():
            package = _package_at(urls.get(path, ""), repository.package)
            if package:
                member.fetch = partial(self._fetch, package, member.read().decode())
        return tree

    def _fetch(self, package: Package, commit: str) -> Tree:
        if not self._denial or self._tried >= MOST_SUBMODULES:
            return {}
        if reason := self._denial(package):
            raise Denied(f"it needs a submodule, and {reason}")
        self._tried += 1
        try:
            repository = self._cleanup.enter_context(open_repository(package))
            return self.tree(repository, repository.fetch(commit))
        except UserError:
            return {}  # It may be private or gone. The scan then says that it was left out.


def _package_at(url: str, parent: Package) -> Package | None:
    if url.startswith(("./", "../")):
        url = _beside(without_login(parent.address), url)
    if not _REMOTE.match(url):
        return None
    try:
        package = parse_name(url)
    except UserError:
        return None
    if package.kind == "folder":
        return None
    if any(login_of(parent.address)) and origin_of(package.address) == origin_of(parent.address):
        path = without_login(package.address).split("/")[3:]
        package.address = "/".join([*parent.address.split("/")[:3], *path])
    return package


def _beside(address: str, relative: str) -> str:
    """Only the path changes, so no number of ../ reaches another host."""
    found = _ROOT_AND_PATH.fullmatch(address)
    return found[1] + posixpath.normpath(f"{found[2]}/{relative}") if found else ""
