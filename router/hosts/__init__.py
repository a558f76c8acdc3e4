"""The agents that load skills: one small adapter for each."""

import os

from router.errors import UserError
from router.hosts.agent import Agent
from router.hosts.host import Host

AGENTS = ("claude", "codex", "gemini")
NAMES = (*AGENTS, "kiso")


def host_named(name: str, project: str = "") -> Host:
    if name == "kiso":
        from router.hosts.kiso import Kiso

        return Kiso(project)
    return agent_named(name, project)


def agent_named(name: str, project: str = "", working_folder: str = "") -> Agent:
    """Imports only the one adapter, since the hook pays for every import."""
    # Claude Code's working folder follows the model's `cd`, and this stays at the launch folder.
    project = project or (os.environ.get("CLAUDE_PROJECT_DIR") if name == "claude" else "") or working_folder
    if name not in AGENTS:
        raise UserError(f"There is no host named {name}; the hosts are {', '.join(NAMES)}.")
    adapter = name.capitalize()
    agent: Agent = getattr(__import__(f"router.hosts.{name}.adapter", fromlist=[adapter]), adapter)(project)
    return agent
