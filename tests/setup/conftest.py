from types import SimpleNamespace

import pytest

from router.commands import init


@pytest.fixture
def here(box, monkeypatch):
    """The sandbox, for commands that run in this process. Their subject is the files, so no index is built."""
    for name in ("CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name, value in box.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(box.project)
    monkeypatch.setattr(init, "current_scorer", lambda host: SimpleNamespace(library=NoSkills()))
    monkeypatch.setattr(init, "_prepare", lambda *arguments: [])
    return box


class NoSkills:
    def entries(self):
        return []
