"""Whether anybody is watching. Nothing that the hook is given says so, but the client's own process does."""

import os
import sys

# The client starts a shell, which may start another.
FARTHEST_ANCESTOR = 3


def is_attended() -> bool:
    """True where there is no telling, as on Windows, which keeps a process's arguments to itself."""
    if "true" in (os.environ.get("CI"), os.environ.get("GITHUB_ACTIONS")):
        return False
    if sys.platform == "win32":
        return True
    try:
        return is_client_attended(Proc() if sys.platform == "linux" else Ps(), os.getppid())
    except OSError:
        return True


def is_client_attended(processes: "Proc | Ps", process: int) -> bool:
    """Of the nearest client, from this process upwards. Raises OSError."""
    for _ in range(FARTHEST_ANCESTOR):
        arguments = processes.arguments(process)
        if os.path.basename(arguments[0]).startswith((b"node", b"gemini")):
            is_printing = any(word.partition(b"=")[0] in (b"-p", b"--prompt") for word in arguments)
            return not is_printing and processes.is_on_a_terminal(process)
        process = processes.parent(process)
    return True


class Proc:
    """Linux's own record."""

    def arguments(self, process: int) -> list[bytes]:
        with open(f"/proc/{process}/cmdline", "rb") as file:
            return file.read().split(b"\0")

    def parent(self, process: int) -> int:
        with open(f"/proc/{process}/stat", "rb") as file:
            return int(file.read().rpartition(b")")[2].split()[1])

    def is_on_a_terminal(self, process: int) -> bool:
        streams = [os.readlink(f"/proc/{process}/fd/{stream}") for stream in (0, 1)]
        return all(stream.startswith(("/dev/pts", "/dev/tty")) for stream in streams)


class Ps:
    """For macOS. It knows whether a process has a terminal, but not where its streams lead."""

    def __init__(self) -> None:
        self._rows: dict[int, list[bytes]] = {}

    def arguments(self, process: int) -> list[bytes]:
        return self._row(process)[2:]

    def parent(self, process: int) -> int:
        return int(self._row(process)[0])

    def is_on_a_terminal(self, process: int) -> bool:
        return not self._row(process)[1].startswith(b"?")

    def _row(self, process: int) -> list[bytes]:
        import subprocess  # Too slow to import in the hook where it can be avoided.

        if process not in self._rows:
            command = ["/bin/ps", "-ww", "-o", "ppid=", "-o", "tty=", "-o", "args=", "-p", str(process)]
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
            if done.returncode:
                raise ProcessLookupError(process)
            self._rows[process] = done.stdout.split()
        return self._rows[process]
