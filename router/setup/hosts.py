"""Which set-up serves which host."""

from router.hosts.host import Agent
from router.setup.claude import ClaudeSetup
from router.setup.codex import CodexSetup
from router.setup.gemini import GeminiSetup
from router.setup.host_setup import HostSetup

_SETUPS: dict[str, type[HostSetup]] = {"claude": ClaudeSetup, "codex": CodexSetup, "gemini": GeminiSetup}


def setup_of(host: Agent) -> HostSetup:
    return _SETUPS[host.name](host)
