"""Reading and writing files safely, and $SM_HOME, where the router keeps its own."""

import os

from router.system.paths import abspath, expanduser


def home(*parts: str) -> str:
    root = expanduser(os.environ.get("SM_HOME") or "~/.skill-matcher")
    return "/".join([abspath(root), *parts])


def private_path(*parts: str) -> str:
    """A file's path in the home, with its folders made and readable by their owner only."""
    if not os.path.isdir(home(*parts[:-1])):
        for depth in range(len(parts)):
            os.makedirs(home(*parts[:depth]), mode=0o700, exist_ok=True)
    return home(*parts)
