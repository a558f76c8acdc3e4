"""The agents that load skills: one small adapter for each."""

import os

from router.errors import UserError
from router.hosts.host import Agent, Host

AGENTS = ("claude", "codex", "gemini")
NAMES = (*AGENTS, "kiso")


def host_named(name: str, project: str = "") -> Host:
    if name == "kiso":
        host: Host = _adapter(name)(project)
        return host
    return agent_named(name, project)


def agent_named(name: str, project: str = "", working_folder: str = "") -> Agent:
    if name not in AGENTS:
        raise UserError(f"There is no host named {name}; the hosts are {', '.join(NAMES)}.")
    if name == "claude" and not project:
        # Claude Code's working folder follows the model's `cd`, and this stays at the launch folder.
        project = os.environ.get("CLAUDE_PROJECT_DIR", "")
    agent: Agent = _adapter(name)(project or working_folder)
    return agent


def _adapter(name: str) -> type:
    """Imports only the one adapter, since the hook pays for every import."""
    adapter: type = getattr(__import__(f"router.hosts.{name}", fromlist=[name.capitalize()]), name.capitalize())
    return adapter
