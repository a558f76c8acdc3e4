"""Starts processes that outlive the hook."""

import os
import sys

LAUNCHER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "launch.py")
LAUNCH = [sys.executable, "-I", "-S", "-Xutf8", LAUNCHER]


def start_builder(arguments: list[str]) -> None:
    start_detached([*LAUNCH, os.pathsep.join(sys.path), "refresh", *arguments])


def start_detached(command: list[str]) -> None:
    # It must not hold the hook's pipes, or the host would wait for it. Importing subprocess takes too long.
    detached = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
    os.posix_spawn(sys.executable, command, os.environ, file_actions=detached, setpgroup=0)
