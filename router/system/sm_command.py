"""The command line by which a person or a model starts this installation."""

import os
import sys

from router.system.shell import command_line


def sm_command(*arguments: str) -> str:
    """For a shell whose PATH may not hold `sm`. On Windows it names Python, since sm.exe cannot be checked."""
    script = os.path.join(os.path.dirname(sys.executable), "sm")
    try:
        with open(script, "rb") as file:
            text = file.read(4096)
    except OSError:
        text = b""
    # It may be another program of that name, or still name the place that its environment was moved from.
    is_ours = b"router.cli" in text and os.fsencode(os.path.dirname(script)) in text
    return command_line([*([script] if is_ours else [sys.executable, "-P", "-m", "router"]), *arguments])
