"""Whether anybody is watching. Nothing that the hook is given says so, but the client's own process does."""

import os

# The client starts a shell, which may start another.
FARTHEST_ANCESTOR = 3


def is_attended() -> bool:
    """True where there is no /proc to tell by."""
    if "true" in (os.environ.get("CI"), os.environ.get("GITHUB_ACTIONS")):
        return False
    process = os.getppid()
    try:
        for _ in range(FARTHEST_ANCESTOR):
            with open(f"/proc/{process}/cmdline", "rb") as file:
                arguments = file.read().split(b"\0")
            if os.path.basename(arguments[0]).startswith((b"node", b"gemini")):
                is_printing = any(word.partition(b"=")[0] in (b"-p", b"--prompt") for word in arguments)
                streams = [os.readlink(f"/proc/{process}/fd/{stream}") for stream in (0, 1)]
                return not is_printing and all(stream.startswith(("/dev/pts", "/dev/tty")) for stream in streams)
            with open(f"/proc/{process}/stat", "rb") as file:
                process = int(file.read().rpartition(b")")[2].split()[1])
    except OSError:
        pass
    return True
