"""Runs git on a scratch repository of our own, so that no other repository's configuration takes effect."""

import os
import subprocess
from collections.abc import Mapping

from router.errors import UserError

SECONDS = 180
# Set when sm runs inside a git hook or alias; they would point git at the user's own repository.
_LOCAL_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_SHALLOW_FILE",
)


class GitFailure(UserError):
    """Its text is git's own, which may repeat an address or a server's words."""


def create_repository(folder: str, object_format: str = "sha1") -> None:
    """The user's default format need not be that of what is fetched."""
    os.makedirs(folder, exist_ok=True)
    run_git(folder, ["init", "--quiet", "--bare", "--template="], {"GIT_DEFAULT_HASH": object_format})


def run_git(folder: str, arguments: list[str], variables: Mapping[str, str] | None = None) -> bytes:
    try:
        done = subprocess.run(
            _command(folder, arguments),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env={**_environment(), **(variables or {})},
            cwd=folder,
            timeout=SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise UserError(f"git took more than {SECONDS} seconds.") from error
    if done.returncode:
        raise GitFailure(" ".join(done.stderr.decode(errors="replace").split()))
    return done.stdout


def start_git(folder: str, arguments: list[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        _command(folder, arguments),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=_environment(),
        cwd=folder,
    )


def _command(folder: str, arguments: list[str]) -> list[str]:
    settings = ["-c", "protocol.ext.allow=never", "-c", "core.fsmonitor=", "-c", "maintenance.auto=false"]
    return ["git", *settings, f"--git-dir={folder}", *arguments]


def _environment() -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if name not in _LOCAL_VARIABLES}
    if not os.isatty(0):
        environment["GIT_TERMINAL_PROMPT"] = "0"
    return environment
