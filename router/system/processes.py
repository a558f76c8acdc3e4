"""The command lines that start this installation from outside."""

import os
import shlex
import sys

HOOK_MARK = "skill-matcher-hook"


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
    return shlex.join([*([script] if is_ours else [sys.executable, "-P", "-m", "router"]), *arguments])


def missing_parts(hook_command: str) -> list[str]:
    """The files and folders that a registered command needs and that are gone."""

    try:
        line = shlex.split(hook_command)[-1] if hook_command.startswith("/bin/sh -c ") else hook_command
        words = shlex.split(line.partition(f" {HOOK_MARK} ")[0])
    except ValueError:
        return [hook_command]
    paths = [path for word in words for path in word.split(os.pathsep) if os.path.isabs(path)]
    return [path for path in paths if not os.path.exists(path)]
