import pytest

from tests.sandbox import Sandbox


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """Even a test that calls the package directly cannot reach the real home."""
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    for name in ("SM_HOME", "CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def box(scratch_home):
    sandbox = Sandbox(scratch_home)
    yield sandbox
    sandbox.settle()
