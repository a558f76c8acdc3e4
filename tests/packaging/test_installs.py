"""The project as users get it: built, installed outside the checkout, and under a path with spaces.

These need a package index, so `make test` leaves them out and `make packaging` runs them. SM_PYTHONS names the
oldest and the newest interpreter, with a colon between.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from tests.sandbox import ASK_CHANGELOG, ASK_SQL, write

CHECKOUT = Path(__file__).parents[2]
UV = str(Path(sys.executable).with_name("uv"))
PYTHONS = os.environ.get("SM_PYTHONS", sys.executable).split(":")
OLDEST, NEWEST = PYTHONS[0], PYTHONS[-1]
# Taken before any test moves the home: the installers need their own settings and caches.
INSTALLER_ENV = dict(os.environ)


def run(*command, **env):
    done = subprocess.run(list(map(str, command)), env=INSTALLER_ENV | env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(source):
    run(UV, "build", "--wheel", "--python", sys.executable, "--out-dir", source / "dist", source)
    return max((source / "dist").glob("*.whl"))


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the checkout's files as they are now."""
    copy = tmp_path_factory.mktemp("source") / "skill matcher"
    listed = run("git", "-C", CHECKOUT, "ls-files", "--cached", "--others", "--exclude-standard", "-z").split("\0")
    for name in (name for name in listed if (CHECKOUT / name).is_file()):
        write(copy / name, (CHECKOUT / name).read_bytes())
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for arguments in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Everything")):
        run("git", "-C", copy, *identity, *arguments)
    return copy


@pytest.fixture(scope="module")
def wheel(repository):
    return build(repository)


def with_pip(python, source, folder):
    run(python, "-m", "venv", folder / "env")
    run(folder / "env/bin/python", "-m", "pip", "install", "--quiet", "--no-compile", source)
    return folder / "env/bin/sm"


def with_uv(python, source, folder):
    places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    run(UV, "tool", "install", "--reinstall-package", "skill-matcher", "--python", python, source, **places)
    return folder / "bin/sm"


def assert_works(box):
    """Spelling, the lexicon and the word tables are data files, and each message here needs one of them."""
    assert box.say(ASK_CHANGELOG).skill == "changelog"
    assert box.match("write the relaese notes from the comits")["ranking"][0]["skill"] == "changelog"
    assert box.match("acelera la consulta lenta de la base de datos")["ranking"][0]["skill"] == "sql-tuning"
    assert box.say("thanks, that was great!").raw == {}
    assert json.loads(box.sm("doctor", "--json").stdout)["findings"] == []
    assert box.log() == ""


def test_the_interpreters_are_the_oldest_and_newest_declared():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    declared = re.findall(r"Python :: (3\.\d+)", " ".join(project["classifiers"]))
    found = [run(python, "-c", "import sys; print('%d.%d' % sys.version_info[:2], end='')") for python in PYTHONS]

    assert project["requires-python"] == f">={declared[0]}"
    assert found == [declared[0], declared[-1]] or "SM_PYTHONS" not in os.environ


@pytest.mark.parametrize("system", ["linux", "macos", "windows"])
def test_the_newest_python_needs_no_compiler(system):
    target = ("--python-version", "3.15", "--python-platform", system)

    assert "scikit-learn==" in run(
        UV, "pip", "compile", "--only-binary", ":all:", *target, CHECKOUT / "pyproject.toml"
    )


def test_the_wheel_holds_the_package_and_nothing_else(repository, wheel):
    names = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}

    assert names == {str(path.relative_to(repository)) for path in repository.glob("router/**/*") if path.is_file()}
    assert "router/py.typed" in names


@pytest.mark.parametrize(
    ("python", "installer", "kind"),
    [(OLDEST, with_pip, "wheel"), (OLDEST, with_uv, "git"), (NEWEST, with_pip, "git"), (NEWEST, with_uv, "wheel")],
    ids=["oldest-pip-wheel", "oldest-uv-git", "newest-pip-git", "newest-uv-wheel"],
)
def test_an_install_routes(box, tmp_path, repository, wheel, python, installer, kind):
    source = wheel if kind == "wheel" else f"git+{repository.as_uri()}"
    box.command = [installer(python, source, tmp_path / "my programs")]

    box.two_skills().init()

    assert str(CHECKOUT) not in box.hook_command()
    assert_works(box)


def test_an_upgrade_keeps_the_hook_and_a_move_is_repaired_by_one_command(box, tmp_path, repository, wheel):
    box.command = [with_uv(OLDEST, wheel, tmp_path / "old place")]
    box.two_skills().init()
    box.sm("teach", "changelog", "polish the zeppelin lanterns")
    newer = shutil.copytree(repository, tmp_path / "newer", ignore=shutil.ignore_patterns("dist"))
    write(newer / "router/__init__.py", '__version__ = "99.0"\n')

    with_uv(OLDEST, build(newer), tmp_path / "old place")

    assert box.sm("--version").stdout == "skill-matcher 99.0\n"
    assert box.say(ASK_SQL).skill == "sql-tuning"
    box.settle()
    assert_works(box)

    moved = (tmp_path / "old place").rename(tmp_path / "new place")
    box.command = [moved / "tools/skill-matcher/bin/python", "-m", "router"]

    assert box.say(ASK_SQL).raw == {}
    [finding] = json.loads(box.sm("doctor", "--json", status=1).stdout)["findings"]
    subprocess.run(shlex.split(finding["remedy"].removeprefix("Run: ")), env=box.env, cwd=box.project, check=True)
    assert box.say(ASK_SQL).skill == "sql-tuning"
    assert "zeppelin" in box.sm("teach", "--export").stdout
