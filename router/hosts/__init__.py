"""The agents that load skills: one small adapter for each."""

from router.errors import UserError
from router.hosts.host import Host

_ADAPTERS = {"claude": ("claude.places", "Places"), "kiso": ("kiso", "Kiso")}
NAMES = tuple(_ADAPTERS)


def host_named(name: str, project: str = "") -> Host:
    """Imports only the one adapter, since the hook pays for every import."""
    if name not in _ADAPTERS:
        raise UserError(f"There is no host named {name}; the hosts are {', '.join(NAMES)}.")
    module, adapter = _ADAPTERS[name]
    host: Host = getattr(__import__(f"router.hosts.{module}", fromlist=[adapter]), adapter)(project)
    return host
