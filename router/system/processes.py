"""The command lines that start this installation from outside."""

import os
import sys

from router.system.hook_entry import missing_parts as missing_parts
from router.system.shell import command_line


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
    return command_line([*([script] if is_ours else [sys.executable, "-P", "-m", "router"]), *arguments])
