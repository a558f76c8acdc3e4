"""Makes a command's arguments, paths and streams UTF-8, as the hosts take them to be whatever the locale."""

import io
import os
import sys


def use_utf8() -> None:
    """May start the process afresh."""
    if sys.platform == "win32":
        _leave_the_code_page()
    elif sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def _leave_the_code_page() -> None:
    """Paths and the console are Unicode on Windows already. Pipes are not."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", errors="surrogateescape")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
