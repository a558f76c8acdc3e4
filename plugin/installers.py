"""Installs the dependencies with uv or pip: with the one that knows where the user's packages come from."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from plugin.environments import Environment, data, requirements
from plugin.sources import for_uv, has_uv_sources, pip_sources
from router.text import without_login

LONGEST_STEP_SECONDS = 1800
_ADDRESS = re.compile(r"https?://\S+")
# These are about the user's own environments, and would send the packages there or refuse ours.
_PIP_OVERRIDES = {"PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0", "PIP_PREFIX": "", "PIP_ROOT": ""}


class BuildError(Exception):
    def __init__(self, code: str, problem: str, remedy: str) -> None:
        super().__init__(problem)
        self.code = code
        self.problem = problem  # It goes on from "skill-matcher" or "the plugin".
        self.remedy = remedy


def install_dependencies(environment: Environment) -> None:
    attempts = _attempts(environment)
    if not attempts:
        raise BuildError("installer", "needs uv or pip, and found neither", "Install one of them.")
    if not any(attempt() for attempt in attempts):
        problem = "could not get its dependencies: it needs a network, or a package index that has them"
        raise BuildError("packages", problem, f"See {data('build.log')}.")


def _attempts(environment: Environment) -> list[Callable[[], bool]]:
    """An installer that would ignore the user's index, or go online against their wish, is never tried."""
    uv = _find_uv()
    sources = pip_sources()
    if uv and has_uv_sources():
        return [partial(_with_uv, uv, environment, {})]
    if has_uv_sources() and not sources:
        problem = "found no uv, whose settings alone say where your packages come from"
        raise BuildError("settings", problem, "Put uv on the PATH, or give pip the same settings.")
    attempts: list[Callable[[], bool]] = []
    if uv and not sources:
        attempts.append(partial(_with_uv, uv, environment, {}))
    if _has_module("pip") or _has_module("ensurepip"):
        attempts.append(partial(_with_pip, environment))
    elif uv and sources:
        attempts.append(partial(_with_uv, uv, environment, sources))
    return attempts


def _find_uv() -> str | None:
    """An app that was started from the desktop lacks the folders that a shell's profile adds."""
    folders = [*filter(os.path.isabs, os.get_exec_path()), Path.home() / ".local/bin", Path.home() / ".cargo/bin"]
    if started_by := os.environ.get("UV"):  # What `uv run` sets.
        folders.insert(0, Path(started_by).parent)
    return shutil.which("uv", path=os.pathsep.join(map(str, folders)))


def _has_module(name: str) -> bool:
    return subprocess.run([sys.executable, "-I", "-c", f"import {name}"], capture_output=True).returncode == 0


def _with_uv(uv: str, environment: Environment, from_pip: dict[str, str]) -> bool:
    options, variables = for_uv(from_pip)
    places = ["--python", str(environment.python), "--target", str(environment.packages)]
    return run_logged([uv, "pip", "install", *places, *options, *requirements()], variables)


def _with_pip(environment: Environment) -> bool:
    python = sys.executable
    if not _has_module("pip"):
        python = str(environment.python)
        run_logged([python, "-I", "-m", "ensurepip"])
    options = ["--no-input", "--disable-pip-version-check", "--prefer-binary", "--no-compile"]
    command = [python, "-I", "-m", "pip", "install", *options, "--target", str(environment.packages)]
    return run_logged([*command, *requirements()], _PIP_OVERRIDES)


def run_logged(command: list[str], variables: dict[str, str] | None = None) -> bool:
    """Whether it succeeded."""
    try:
        done = subprocess.run(
            command,
            env=os.environ | (variables or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=LONGEST_STEP_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        _log(command, str(error))
        return False
    _log(command, done.stdout.decode(errors="replace"))
    return done.returncode == 0


def _log(command: list[str], output: str) -> None:
    text = f"$ {' '.join(command)}\n{output}\n"
    with data("build.log").open("a", encoding="utf-8", errors="replace") as log:
        log.write(_ADDRESS.sub(lambda found: without_login(found[0]), text))
