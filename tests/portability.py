"""Skips, with a reason, the tests that need what this system lacks. On Linux it changes nothing.

A test that makes a link or a named pipe, or starts a program that is not here, skips by itself. One that leans
on the system in another way says so with `needs_posix` or `needs_linux`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path, WindowsPath

import pytest

IS_WINDOWS = sys.platform == "win32"


def needs_posix(what):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"needs {what}")


def needs_linux(what):
    return pytest.mark.skipif(sys.platform != "linux", reason=f"needs {what}")


class SlashedPath(WindowsPath):
    """Spelled as the router spells paths, so that tests can look for one in its output."""

    def __str__(self):
        return super().__str__().replace("\\", "/")


def skip_what_is_missing():
    if sys.platform != "linux":
        subprocess.Popen.__init__ = _with_program_checked(subprocess.Popen.__init__)
    if IS_WINDOWS:
        os.mkfifo = _skipping("named pipes in the file system")
    if IS_WINDOWS and not _links_work():
        os.symlink = _skipping("symbolic links")


def _skipping(what):
    return lambda *arguments, **options: pytest.skip(f"needs {what}")


def _with_program_checked(start):
    def checked(self, args, *more, **options):
        is_product = any(frame.startswith("router.") for frame in _calling_modules())
        if isinstance(args, list | tuple) and not is_product and not shutil.which(str(args[0])):
            pytest.skip(f"needs {args[0]}")
        start(self, args, *more, **options)

    return checked


def _calling_modules():
    frame = sys._getframe()
    while frame := frame.f_back:
        yield frame.f_globals.get("__name__", "")


def _links_work():
    """Windows asks for a privilege, and wine only pretends."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            Path(folder, "link").symlink_to("target")
        except OSError:
            return False
        return Path(folder, "link").is_symlink()
