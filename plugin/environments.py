"""The plugin's data folder, and the environments in it.

An environment holds only the dependencies. The router runs from the plugin's own folder, so an update that keeps
them needs no build, and no environment changes under a server that is using it.

    env-KEY-RANDOM/   one attempt at a build; it is ready once it has a file `root`, naming the plugin's folder
    current           the name of the environment used last, for the launchers
    failure.json      why the last build failed, for the notice and for `sm doctor`
    said-CODE         a notice that has been shown
    build.log, build.lock
"""

import hashlib
import json
import os
import shlex
import sys
import sysconfig
import tomllib
from contextlib import suppress
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from router.storage.files import read_or_empty, write_atomically
from router.system.locks import Locked

ROOT = Path(__file__).parents[1]
ISOLATED = ["-I", "-S", "-Xutf8"]
_WITHOUT_PYTHON = ("python", "download")  # What the launchers record.


def data(name: str = "") -> Path:
    return Path(os.environ["CLAUDE_PLUGIN_DATA"], name)


def bootstrap_command(task: str) -> list[str]:
    """Not with an environment's own interpreter, which has no pip and may be about to be removed."""
    python = sys._base_executable  # type: ignore[attr-defined]
    return [python, *ISOLATED, str(ROOT / "plugin/bootstrap.py"), task]


def build_lock(seconds: float) -> Locked:
    return Locked(str(data("build.lock")), seconds, os.O_RDWR | os.O_CREAT)


def requirements() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8-sig"))["project"]
    return list(project["dependencies"])


def wanted_prefix() -> str:
    """How the name starts of an environment that this version, on this kind of Python, can load."""
    needs = "\n".join([*sorted(requirements()), *EXTENSION_SUFFIXES])
    return f"env-{hashlib.sha256(needs.encode()).hexdigest()[:8]}-"


class Environment:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        paths = sysconfig.get_paths("venv", vars={"base": str(folder), "platbase": str(folder)})
        self.packages = Path(paths["purelib"])
        self.python = Path(paths["scripts"], f"python{sysconfig.get_config_var('EXE')}")
        self.root_file = folder / "root"

    def is_ready(self) -> bool:
        """Its interpreter is a link, which breaks when the Python that it was made with is removed."""
        return self.root_file.exists() and self.python.exists() and self.packages.exists()

    def root(self) -> Path:
        """The folder of the plugin's version that used it last."""
        return Path(os.fsdecode(self.root_file.read_bytes()))

    def claim(self) -> None:
        """Makes it the one that the launchers start, and has its `sm` run this version."""
        # Python reads a .pth file in the locale's encoding.
        _write(self.packages / "skill-matcher.pth", f"import sys; sys.path.append({str(ROOT)!a})\n")
        script = self.python.with_name("sm")
        command = shlex.join([str(self.python), "-I", "-Xutf8", "-c", "from router.cli import main; main()"])
        _write(script, f'#!/bin/sh\nexec {command} "$@"\n')
        script.chmod(0o755)
        _write(self.root_file, str(ROOT))
        self.root_file.touch()  # Those that nobody has used for a while are removed.
        _write(data("current"), f"{self.folder.name}\n")


def _write(path: Path, text: str) -> None:
    if read_or_empty(str(path)) != os.fsencode(text):
        write_atomically(str(path), os.fsencode(text))


def ready_environment(prefix: str = "env-") -> Environment | None:
    """The one used last, of those whose name starts so."""
    ready = filter(Environment.is_ready, map(Environment, data().glob(f"{prefix}*")))
    return max(ready, key=lambda found: found.root_file.stat().st_mtime, default=None)


def last_failure() -> dict[str, str]:
    """Its code, problem and remedy; or nothing, if there is none or it was only that Python was missing."""
    try:
        failure: dict[str, str] = json.loads(data("failure.json").read_bytes())
    except (OSError, ValueError):
        return {}
    return {} if failure["code"] in _WITHOUT_PYTHON else failure


def forget_troubles() -> None:
    """So that the next build's notices are shown."""
    for path in (data("failure.json"), *data().glob("said-*")):
        with suppress(OSError):
            path.unlink()
