"""The command lines that start this installation from outside, and its detached builder."""

import os
import sys

from router.text import shell_line

LAUNCHER = os.path.join(os.path.dirname(__file__), "launch.py")
HOOK_MARK = "skill-matcher-hook"
LAUNCH = [sys.executable, "-I", "-S", "-Xutf8", LAUNCHER]


def sm_command() -> str:
    """`sm` for a shell whose PATH may not hold it."""
    script = os.path.join(os.path.dirname(sys.executable), "sm")
    return shell_line([script] if os.path.isfile(script) else [sys.executable, "-P", "-m", "router"])


def missing_parts(hook_command: str) -> list[str]:
    """The files and folders that a registered command needs and that are gone."""
    import shlex

    try:
        words = shlex.split(hook_command.partition(f" {HOOK_MARK} ")[0])
    except ValueError:
        return [hook_command]
    paths = [path for word in words for path in word.split(os.pathsep) if os.path.isabs(path)]
    return [path for path in paths if not os.path.exists(path)]


def start_builder(arguments: list[str]) -> None:
    start_detached([*LAUNCH, os.pathsep.join(sys.path), "refresh", *arguments])


def start_detached(command: list[str]) -> None:
    # It must not hold the hook's pipes, or the host would wait for it. Importing subprocess takes too long.
    detached = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
    os.posix_spawn(sys.executable, command, os.environ, file_actions=detached, setpgroup=0)
