from pathlib import Path

import pytest

from tests.portability import IS_WINDOWS, SlashedPath, skip_what_is_missing
from tests.sandbox import Sandbox

skip_what_is_missing()


def pytest_addoption(parser):
    parser.addoption("--listed-in", type=Path, help="run only the test functions that this file names, one a line")


def pytest_collection_modifyitems(config, items):
    if listing := config.getoption("--listed-in"):
        listed = set(listing.read_text().splitlines())
        items[:] = [item for item in items if item.nodeid.partition("[")[0] in listed]


@pytest.fixture
def tmp_path(tmp_path):
    return SlashedPath(tmp_path) if IS_WINDOWS else tmp_path


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """Even a test that calls the package directly cannot reach the real home."""
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    for name in ("SM_HOME", "CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def box(scratch_home):
    sandbox = Sandbox(scratch_home)
    yield sandbox
    sandbox.settle()
