"""The command lines that start this installation from outside, and its detached builder."""

import os
import sys

from router.text import shell_line

LAUNCHER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "launch.py")
HOOK_MARK = "skill-matcher-hook"
LAUNCH = [sys.executable, "-I", "-S", "-Xutf8", LAUNCHER]


def sm_command(*arguments: str) -> str:
    """A line for a shell whose PATH may not hold `sm`."""
    script = os.path.join(os.path.dirname(sys.executable), "sm")
    try:
        with open(script, "rb") as file:
            text = file.read(4096)
    except OSError:
        text = b""
    # It may be another program of that name, or still name the place that its environment was moved from.
    is_ours = b"router.cli" in text and os.fsencode(os.path.dirname(script)) in text
    return shell_line([*([script] if is_ours else [sys.executable, "-P", "-m", "router"]), *arguments])


def missing_parts(hook_command: str) -> list[str]:
    """The files and folders that a registered command needs and that are gone."""
    import shlex

    try:
        line = shlex.split(hook_command)[-1] if hook_command.startswith("/bin/sh -c ") else hook_command
        words = shlex.split(line.partition(f" {HOOK_MARK} ")[0])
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
