"""The checkout as a repository to install from, and the wheels that its dependencies come from."""

import hashlib
import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

from plugin.environments import requirements
from router.system.locks import Locked
from tests.clients.client import CHECKOUT, PATIENCE_SECONDS
from tests.sandbox import write

UV = Path(sys.executable).with_name("uv")
PYTHON = Path(sys._base_executable).resolve()
SHIPPED = (".claude-plugin", ".gitattributes", "bin", "plugin", "pyproject.toml", "router")
# Taken before any test moves the home: pip needs its own settings and cache.
INSTALLER_ENV = dict(os.environ)


def git(folder, *arguments):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    return subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True).stdout


def copy_checkout(folder):
    """The files that the plugin is made of, as they are now."""
    listed = git(CHECKOUT, "ls-files", "--cached", "--others", "--exclude-standard", "-z", *SHIPPED)
    for name in listed.decode().split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    return folder


def commit(folder):
    for arguments in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Everything")):
        git(folder, *arguments)
    return folder


def replace_in(path, old, new):
    assert old in path.read_text()
    write(path, path.read_text().replace(old, new))


def real_wheels():
    """Downloaded once for each list of dependencies."""
    key = hashlib.sha256(repr([requirements(), sys.version_info[:2]]).encode()).hexdigest()[:8]
    folder = CHECKOUT / ".host" / f"wheels-{key}"
    with Locked(str(folder.with_name("wheels.lock")), 600, os.O_RDWR | os.O_CREAT):
        if not folder.exists():
            draft = folder.with_name("wheels-draft")
            command = [sys.executable, "-m", "pip", "download", "--only-binary", ":all:", "--dest", draft]
            subprocess.run([*command, *requirements()], env=INSTALLER_ENV, check=True, capture_output=True)
            draft.rename(folder)
    return folder


def tiny_wheel(folder, name):
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}-1.0-py3-none-any.whl", "w") as wheel:
        about = f"{name}-1.0.dist-info"
        wheel.writestr(f"{name}.py", "")
        wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{about}/RECORD", "")
    return folder


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)


def is_idle(data):
    """Whether no builder is at work in this data folder."""
    try:
        with Locked(str(data / "build.lock"), 0, os.O_RDWR | os.O_CREAT):
            return True
    except TimeoutError:
        return False
