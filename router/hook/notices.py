"""Says each problem with the user's own files once, however many conversations meet it."""

import os
from zlib import crc32

from router.storage.home import home, private_path
from router.storage.log import log


def unreported(problems: list[str]) -> list[str]:
    """Lines for the problems not yet shown. One that is mended and comes back is shown again."""
    marks = {f"{crc32(problem.encode(errors='replace')):08x}": problem for problem in problems if problem}
    folder, fresh = home("cache", "reported"), []
    try:
        for mended in set(os.listdir(folder) if os.path.isdir(folder) else ()) - marks.keys():
            os.remove(f"{folder}/{mended}")
        for mark, problem in marks.items():
            if not os.path.exists(f"{folder}/{mark}"):
                os.close(os.open(private_path("cache", "reported", mark), os.O_CREAT | os.O_EXCL, 0o600))
                log(problem)
                fresh.append(f"skill-matcher: {problem}")
    except OSError:
        pass  # With nowhere to note it, a problem would be repeated on every message; sm status shows it.
    return fresh
