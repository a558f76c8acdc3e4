"""Starts processes that outlive the hook."""

import os
import sys

from router.system.paths import joinpath

LAUNCHER = joinpath(os.path.dirname(os.path.dirname(__file__)), "launch.py")
LAUNCH = [sys.executable, "-I", "-S", "-Xutf8", LAUNCHER]

if sys.platform != "win32":
    _children: list[int] = []

    def _is_running(child: int) -> bool:
        try:
            return os.waitpid(child, os.WNOHANG) == (0, 0)
        except ChildProcessError:  # The host has left SIGCHLD ignored, so the system waits for it.
            return False


def start_builder(arguments: list[str]) -> None:
    start_detached([*LAUNCH, os.pathsep.join(sys.path), "refresh", *arguments])


def start_detached(command: list[str]) -> None:
    """It must not hold the hook's pipes, or the host would wait for it."""
    if sys.platform == "win32":
        import subprocess  # It takes too long to import, and only Windows has nothing lighter.

        # A hidden console, not none: without one, each child of the process would open a window.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        flags |= subprocess.BELOW_NORMAL_PRIORITY_CLASS
        nowhere = subprocess.DEVNULL
        subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, creationflags=flags)
    else:
        detached = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
        # Under a server, each child that has ended keeps its place in the process table until it is waited for.
        _children[:] = filter(_is_running, _children)
        _children.append(os.posix_spawn(sys.executable, command, os.environ, file_actions=detached, setpgroup=0))


def lower_priority() -> None:
    """On Windows, start_detached has done so."""
    if sys.platform != "win32":
        os.nice(5)


def ignore_programs_in_working_folder() -> None:
    """Windows would take a project's own git.exe before the one on the PATH."""
    if sys.platform == "win32":
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
