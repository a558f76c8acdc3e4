"""Fetches one commit into a bare repository. Nothing is checked out, so no filter, hook or link takes effect."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from router.errors import UserError
from router.registry.fetch.tree import Member, Tree
from router.registry.package import Package

FETCH_SECONDS = 180
# Set when sm runs inside a git hook or alias; they would point git at the user's own repository.
_LOCAL_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_SHALLOW_FILE"),
)
_KINDS = {b"100": "file", b"120": "link"}


@contextmanager
def git_tree(package: Package, commit: str = "") -> Iterator[tuple[Tree, str]]:
    """The files, readable while the block lasts, and their commit."""
    if not shutil.which("git"):
        raise UserError(f"Fetching {package.source} needs the git command, which is not on the PATH.")
    with tempfile.TemporaryDirectory(prefix="skill-matcher-") as folder:
        _git(folder, "init", "--quiet", "--bare", "--template=")
        try:
            found = _fetch(folder, package.address, commit or package.ref or "HEAD")
        except UserError as error:
            cause = str(error).replace(package.address, package.source)
            raise UserError(f"git could not fetch {package.source}: {cause}") from error
        tree: Tree = {}
        for line in filter(None, _git(folder, "ls-tree", "-r", "-l", "-z", found).split(b"\0")):
            facts, _, name = line.partition(b"\t")
            mode, _, blob, size = facts.split()
            read = partial(_git, folder, "cat-file", "blob", blob.decode())
            tree[os.fsdecode(name)] = Member(
                _KINDS.get(mode[:3], "other"), int(size) if size.isdigit() else 0, read, mode == b"100755"
            )
        yield tree, found


def _fetch(folder: str, address: str, wanted: str) -> str:
    fetch = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
    try:
        _git(folder, *fetch, "--depth=1", "--", address, wanted)
        wanted = "FETCH_HEAD"
    except UserError as error:
        # Some servers give out no single commit, and none gives out one by its short name.
        is_commit = len(wanted) >= 7 and all(digit in "0123456789abcdef" for digit in wanted)
        if not is_commit and "shallow" not in str(error):
            raise
        _git(folder, *fetch, "--", address, "+refs/heads/*:refs/heads/*" if is_commit else wanted)
        wanted = wanted if is_commit else "FETCH_HEAD"
    return _git(folder, "rev-parse", "--verify", f"{wanted}^{{commit}}").decode().strip()


def _git(folder: str, *arguments: str) -> bytes:
    environment = {name: value for name, value in os.environ.items() if name not in _LOCAL_VARIABLES}
    if not os.isatty(0):
        environment["GIT_TERMINAL_PROMPT"] = "0"
    try:
        done = subprocess.run(
            ["git", "-c", "protocol.ext.allow=never", f"--git-dir={folder}", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
            cwd=folder,
            timeout=FETCH_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise UserError(f"it took more than {FETCH_SECONDS} seconds") from error
    if done.returncode:
        raise UserError(" ".join(done.stderr.decode(errors="replace").split())[:400])
    return done.stdout
