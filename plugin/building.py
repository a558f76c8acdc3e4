"""Builds the environment, in a process that no prompt waits for and that outlives the host."""

import json
import os
import shutil
import subprocess
import tempfile
import time
import venv
from contextlib import suppress
from pathlib import Path

from plugin.environments import (
    ISOLATED,
    ROOT,
    Environment,
    bootstrap_command,
    build_lock,
    data,
    last_failure,
    ready_environment,
    wanted_prefix,
)
from plugin.installers import BuildError, install_dependencies, run_logged
from router.storage.files import write_atomically
from router.system.spawn import start_detached

# Long enough to outlast a server that is only looking whether the lock is held.
LOCK_SECONDS = 1
# A conversation that began before an update may still be using the environment that it started with.
UNUSED_DAYS = 14
INDEX_SECONDS = 30


def detach() -> None:
    """The host ends every descendant of its server. Once this go-between has gone, the builder is not one."""
    start_detached(bootstrap_command("build"))


def build() -> None:
    project = os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()
    os.chdir(ROOT.anchor)  # Installers read settings from the folder that they run in, and from those above it.
    with suppress(TimeoutError), build_lock(LOCK_SECONDS):
        if ready_environment(wanted_prefix()):
            return
        if not last_failure():
            data("failure.json").unlink(missing_ok=True)  # Python is no longer missing.
        try:
            _remove_unused()
            _build(project)
        except BuildError as error:
            _record(error)
        except (OSError, ValueError) as error:
            _record(BuildError("files", f"could not write its environment ({error})", "Is the disk full?"))


def _build(project: str) -> None:
    data("build.log").write_bytes(b"")
    # A new folder each time, since the installer of a builder that was killed may still be writing to the last.
    environment = Environment(Path(tempfile.mkdtemp(prefix=wanted_prefix(), dir=data())))
    venv.create(environment.folder, symlinks=os.name != "nt")
    install_dependencies(environment)
    _try_out(environment)
    _build_index(environment, project)
    environment.claim()
    data("failure.json").unlink(missing_ok=True)


def _try_out(environment: Environment) -> None:
    """It also compiles what the first message would have to."""
    program = "import sys; sys.path += sys.argv[1:]; import router.hook.server, router.hook.refresh"
    if not run_logged([str(environment.python), *ISOLATED, "-c", program, str(ROOT), str(environment.packages)]):
        raise BuildError("unusable", "cannot load the dependencies that it installed", f"See {data('build.log')}.")


def _build_index(environment: Environment, project: str) -> None:
    """As `sm init` does. If it fails, the first message starts it again."""
    folders = os.pathsep.join([str(ROOT), str(environment.packages)])
    command = [str(environment.python), *ISOLATED, str(ROOT / "router/launch.py"), folders]
    with suppress(subprocess.TimeoutExpired):
        subprocess.run([*command, "refresh", "claude", project], timeout=INDEX_SECONDS)


def _remove_unused() -> None:
    for environment in map(Environment, data().glob("env-*")):
        if not environment.root_file.exists() or _is_long_unused(environment):
            shutil.rmtree(environment.folder, ignore_errors=True)


def _is_long_unused(environment: Environment) -> bool:
    """The one used last stays however old it is, because it routes during the build."""
    latest = ready_environment()
    if latest and latest.folder == environment.folder:
        return False
    return time.time() - environment.root_file.stat().st_mtime > UNUSED_DAYS * 86_400


def _record(error: BuildError) -> None:
    _remove_unused()
    failure = {"code": error.code, "problem": error.problem, "remedy": f"{error.remedy} It will try again."}
    write_atomically(str(data("failure.json")), json.dumps(failure).encode())
