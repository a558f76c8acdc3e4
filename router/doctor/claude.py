"""What keeps Claude Code from running a registered hook."""

from collections.abc import Iterator

from router.catalog.walk import Walk
from router.doctor.finding import Finding
from router.setup.host_setup import HostSetup


def obstacles(setup: HostSetup) -> Iterator[Finding]:
    given = [(path, Walk().read_json(path).get("disableAllHooks")) for path in setup.hook_files()]
    path, is_disabled = next((pair for pair in reversed(given) if pair[1] is not None), ("", False))
    if is_disabled:
        yield Finding("hook", path, "disableAllHooks is set, so no hook runs", "Remove that setting.", True)
