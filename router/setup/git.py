"""Asks git about a project, so that one person's set-up stays out of version control."""

import os
import subprocess
from dataclasses import dataclass

from router.errors import UserError
from router.hosts.host import repository_of
from router.hosts.trust import require_inside
from router.setup.ignore_file import IgnoreFile
from router.system.paths import joinpath, realpath, relpath

_SECONDS = 20


@dataclass
class Checkout:
    top: str
    own_folder: str  # Its .git, or a worktree's part of the main one.
    common_folder: str  # The .git that all worktrees share.

    def tracks(self, path: str) -> bool:
        return self._holds(path) and bool(_git(self.top, "ls-files", "--", f":(literal){self._name(path)}"))

    def staged_content(self, path: str) -> bytes:
        return _git(self.top, "cat-file", "blob", f":0:{self._name(path)}") if self.tracks(path) else b""

    def require_ignorable(self, path: str) -> None:
        """A "!" line in a .gitignore is stronger than anything in info/exclude."""
        if not self._holds(path):
            return
        name = os.fsencode(f"./{self._name(path)}")
        answer = _git(self.top, "check-ignore", "--verbose", "--non-matching", "--stdin", "-z", stdin=name)
        source, line, pattern = map(os.fsdecode, answer.split(b"\0")[:3])
        if pattern.startswith("!"):
            raise UserError(
                f"{path} would hold this machine's paths, and line {line} of {source} tells git to take it. "
                "Change that line, or run sm init without --project; nothing was changed."
            )

    def exclude_file(self, host: str, project: str) -> IgnoreFile:
        """Worktrees share it, so the label names this one, in a way that holds when the repository is moved."""
        path = joinpath(self.common_folder, "info", "exclude")
        require_inside(self.common_folder, path)
        worktree = relpath(self.own_folder, self.common_folder)
        return IgnoreFile(path, self.top, f"{host} in {self._name(project)!a} of {worktree!a}")

    def _holds(self, path: str) -> bool:
        return realpath(path).startswith(joinpath(self.top, ""))

    def _name(self, path: str) -> str:
        return relpath(realpath(path), self.top)


def checkout_of(folder: str) -> Checkout | None:
    """None outside a repository. Raises UserError inside one that git cannot answer for."""
    folder = realpath(folder)
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    try:
        answer = _git(folder, "rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir")
    except UserError:
        repository = repository_of(folder)
        if repository and os.path.exists(f"{repository}/.git/HEAD"):
            raise
        return None
    paths = [realpath(joinpath(folder, os.fsdecode(line))) for line in answer.splitlines()]
    if len(paths) != 3:
        raise UserError(f"{folder!r} has a line break in its name. Rename it; nothing was changed.")
    return Checkout(*paths)


def _git(folder: str, *arguments: str, stdin: bytes = b"") -> bytes:
    # A repository that came in an archive brings its own config, and core.fsmonitor names a program to run.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    failure = f"git could not say which files it tracks in {folder}, so nothing was changed"
    try:
        done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, timeout=_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UserError(f"{failure}: {error}") from error
    if done.returncode not in (0, 1):  # 1 means "no match".
        raise UserError(f"{failure}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
