"""Skips, with a reason, the tests that need what this system lacks. On Linux it changes nothing.

A test that makes a link, a named pipe or a terminal, or starts a program that is not here, skips by itself.
One that leans on the system in another way says so with `needs_posix` or `needs_linux`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path, WindowsPath

import pytest

from router.system.files import can_be_named

IS_WINDOWS = sys.platform == "win32"
POSIX_ONLY = {
    "mkfifo": "named pipes in the file system",
    "openpty": "a pseudo-terminal",
    "chown": "owners of files",
}


def needs_posix(what):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"needs {what}")


def needs_linux(what):
    return pytest.mark.skipif(sys.platform != "linux", reason=f"needs {what}")


def need_writable_name(path):
    if not all(can_be_named(part) for part in path.parts[1:] if part != ".."):
        pytest.skip("needs a name that Windows reserves")


class SlashedPath(WindowsPath):
    """Spelled as the router spells paths, so that tests can look for one in its output."""

    def __str__(self):
        return super().__str__().replace("\\", "/")


def skip_what_is_missing():
    if sys.platform != "linux":
        subprocess.Popen.__init__ = _with_program_checked(subprocess.Popen.__init__)
    if IS_WINDOWS:
        for function, what in POSIX_ONLY.items():
            setattr(os, function, _skipping(what))
    if IS_WINDOWS and not _links_work():
        os.symlink = _no_link


def _skipping(what):
    def call(*arguments):
        pytest.skip(f"needs {what}")

    return call


def _no_link(*arguments, **options):
    if _is_called_by_a_test():
        pytest.skip("needs symbolic links")
    raise PermissionError("this system makes no symbolic links")


def _with_program_checked(start):
    def checked(self, args, *more, **options):
        if isinstance(args, list | tuple) and _is_called_by_a_test() and not shutil.which(str(args[0])):
            pytest.skip(f"needs {args[0]}")
        start(self, args, *more, **options)

    return checked


def _is_called_by_a_test():
    """And not by pytest or by the router, which must cope."""
    modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe())]
    packages = [module.partition(".")[0] for module in modules if module != __name__]
    return next(package for package in packages if package not in sys.stdlib_module_names) == "tests"


def _links_work():
    """Windows asks for a privilege, and wine only pretends."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            Path(folder, "link").symlink_to("target")
        except OSError:
            return False
        return Path(folder, "link").is_symlink()
