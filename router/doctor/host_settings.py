"""What keeps a host from running a hook that is registered with it."""

from router.doctor import claude, codex, gemini
from router.doctor.finding import Finding
from router.hosts.claude import Claude
from router.hosts.host import Agent


def obstacles(host: Agent) -> list[Finding]:
    """Settings that stop the hook."""
    if isinstance(host, Claude):
        return list(claude.obstacles(host))
    if host.name == "codex":
        return list(codex.obstacles(host))
    return list(gemini.obstacles(host))


def pending_steps(host: Agent) -> list[Finding]:
    """What the user has yet to do in the host itself."""
    if host.name == "codex":
        return list(codex.pending_steps(host))
    if host.name == "gemini":
        return list(gemini.pending_steps(host))
    return []
