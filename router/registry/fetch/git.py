"""Fetches commits into a bare repository. Nothing is checked out, so no filter, hook or link takes effect."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial

from router.errors import UserError
from router.registry.fetch.credentials import login_of, origin_of, redacted
from router.registry.fetch.git_command import GitFailure, create_repository, run_git, start_git
from router.registry.fetch.tree import Member, Tree, shown
from router.registry.package import Package
from router.system.paths import joinpath
from router.text import quoted, without_login

LONGEST_CAUSE = 400
SHA256_DIGITS = 64
_COMMIT = re.compile("[0-9a-fA-F]{7,64}")
_KINDS = {"100": "file", "120": "link", "160": "submodule"}
# Other users can read a process's arguments, but not its environment.
_LOGIN_HELPER = '!f() { printf "username=%s\\npassword=%s\\n" "$SM_GIT_USER" "$SM_GIT_PASSWORD"; }; f'


class Repository:
    """A remote repository, and what has been fetched of it."""

    def __init__(self, package: Package, folder: str, cleanup: ExitStack) -> None:
        self.package = package
        self._folder = folder
        self._cleanup = cleanup
        self._url = without_login(package.address)
        self._user, self._password = login_of(package.address)

    @cached_property
    def refs(self) -> dict[str, str]:
        """The remote's branches and tags by their full names, each with its object."""
        try:
            listing = os.fsdecode(self._ask_remote(["ls-remote", "--heads", "--tags"]))
        except GitFailure as failure:
            raise self._error(failure) from None
        return {name: target for target, name in re.findall(r"(\w+)\t(.+)", listing)}

    def fetch(self, wanted: str) -> str:
        """Fetches a ref or a commit, and returns the commit."""
        try:
            return self._fetch_alone(wanted)
        except GitFailure:
            pass  # What the remote lists will tell why.
        if any(len(target) == SHA256_DIGITS for target in self.refs.values()):
            self._folder = joinpath(self._folder, "sha256")
            create_repository(self._folder, "sha256")
        try:
            return self._fetch_with_history(wanted)
        except GitFailure as failure:
            raise self._error(failure) from None

    def _fetch_alone(self, wanted: str) -> str:
        self._ask_remote(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--depth=1"], wanted)
        return self._commit_of("FETCH_HEAD")

    def _fetch_with_history(self, wanted: str) -> str:
        """Some servers give out no single commit, and none gives out one by its short name."""
        fetch = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"]
        if wanted == "HEAD" or self.refs.keys() & {wanted, f"refs/heads/{wanted}", f"refs/tags/{wanted}"}:
            self._ask_remote(fetch, wanted)
            return self._commit_of("FETCH_HEAD")
        if not _COMMIT.fullmatch(wanted):
            raise UserError(f"{self.package.source} has no branch or tag named {shown(wanted)}.")
        if os.path.exists(joinpath(self._folder, "shallow")):
            fetch.append("--unshallow")
        self._ask_remote(fetch, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
        try:
            return self._commit_of(wanted)
        except GitFailure:
            raise UserError(f"{self.package.source} has no commit {wanted}.") from None

    def _commit_of(self, revision: str) -> str:
        return run_git(self._folder, ["rev-parse", "--verify", f"{revision}^{{commit}}"]).decode().strip()

    def _ask_remote(self, command: list[str], *refs: str) -> bytes:
        arguments = [*command, "--", self._url, *refs]
        if self._user or self._password:
            # For this host alone. The empty value turns off the user's helpers, which would store the login.
            key = f"credential.{origin_of(self._url)}.helper"
            login = {"SM_GIT_USER": self._user, "SM_GIT_PASSWORD": self._password}
            try:
                return run_git(self._folder, ["-c", f"{key}=", "-c", f"{key}={_LOGIN_HELPER}", *arguments], login)
            except GitFailure:
                if self._password:
                    raise
                # It was a user's name and no token, so their own helpers may have the password.
        return run_git(self._folder, arguments)

    def _error(self, failure: GitFailure) -> UserError:
        cause = redacted(str(failure), self.package.address)
        message = f"git could not fetch {self.package.source}: {quoted(cause, LONGEST_CAUSE)}"
        if os.path.isdir(self.package.source):
            message += f". For a folder here, write ./{self.package.source}"
        return UserError(message)

    def tree(self, commit: str) -> Tree:
        """A submodule's content is the commit that it is pinned to."""
        listing = run_git(self._folder, ["ls-tree", "-r", "-l", "-z", commit])
        reader = self._cleanup.enter_context(start_git(self._folder, ["cat-file", "--batch"]))
        tree: Tree = {}
        for line in filter(None, os.fsdecode(listing).split("\0")):
            facts, _, path = line.partition("\t")
            mode, _, name, size = facts.split()
            kind = _KINDS.get(mode[:3], "other")
            if kind == "submodule":
                tree[path] = Member(kind, 0, name.encode)
            else:
                tree[path] = Member(kind, int(size), partial(_read_blob, reader, name), mode == "100755")
        return tree

    def submodule_urls(self, commit: str) -> dict[str, str]:
        """By path. Empty if .gitmodules is missing or damaged."""
        try:
            listing = run_git(self._folder, ["config", "--no-includes", f"--blob={commit}:.gitmodules", "-lz"])
        except GitFailure:
            return {}
        settings = dict(re.findall(r"submodule\.([^\n\0]+)\n([^\0]*)", os.fsdecode(listing)))
        names = [key.removesuffix(".path") for key in settings if key.endswith(".path")]
        return {settings[f"{name}.path"].rstrip("/"): settings.get(f"{name}.url", "") for name in names}


def _read_blob(reader: subprocess.Popen[bytes], name: str) -> bytes:
    assert reader.stdin and reader.stdout
    reader.stdin.write(f"{name}\n".encode())
    reader.stdin.flush()
    header = reader.stdout.readline().split()  # Its name, its type and its size.
    size = int(header[2]) if len(header) == 3 else None
    content = b"" if size is None else reader.stdout.read(size)
    if len(content) != size:
        raise UserError(f"git could not read the file {name} that it fetched.")
    reader.stdout.readline()
    return content


@contextmanager
def open_repository(package: Package) -> Iterator[Repository]:
    """Its files are readable while the block lasts."""
    if not shutil.which("git"):
        raise UserError(f"Fetching {package.source} needs the git command, which is not on the PATH.")
    with tempfile.TemporaryDirectory(prefix="skill-matcher-") as folder, ExitStack() as cleanup:
        create_repository(folder)
        yield Repository(package, folder, cleanup)


def settle_ref(package: Package, refs: dict[str, str]) -> None:
    """Splits what follows /tree/ in a page's URL at the end of the longest branch or tag that it starts with."""
    parts = f"{package.ref}/{package.subpath}".strip("/").split("/")
    package.is_page = False
    for length in range(len(parts), 0, -1):
        ref = "/".join(parts[:length])
        known = [name for name in (ref, f"refs/heads/{ref}", f"refs/tags/{ref}") if name in refs]
        if known:
            # Of a branch and a tag with one name, the page shows the branch, and git would take the tag.
            package.ref = known[0] if len(known) > 1 else ref
            package.subpath = "/".join(parts[length:])
            return
