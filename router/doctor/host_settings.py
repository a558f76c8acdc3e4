"""What keeps a host from running a hook that is registered with it."""

from router.doctor import claude, codex, gemini
from router.doctor.finding import Finding
from router.hosts.agent import Agent
from router.setup.hosts import setup_of

_OBSTACLES = {"claude": claude.obstacles, "codex": codex.obstacles, "gemini": gemini.obstacles}
_PENDING_STEPS = {"codex": codex.pending_steps, "gemini": gemini.pending_steps}


def obstacles(host: Agent) -> list[Finding]:
    """Settings that stop the hook."""
    return list(_OBSTACLES[host.name](setup_of(host)))


def pending_steps(host: Agent) -> list[Finding]:
    """What the user has yet to do in the host itself."""
    find = _PENDING_STEPS.get(host.name)
    return list(find(setup_of(host))) if find else []
