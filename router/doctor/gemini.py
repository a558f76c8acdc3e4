"""What keeps Gemini CLI from running a registered hook."""

import os
from collections.abc import Iterator

from router.catalog.walk import Walk
from router.doctor.finding import Finding
from router.setup.gemini import HOOK_NAME
from router.setup.host_setup import HostSetup
from router.storage.json_values import mapping, texts


def _settings(setup: HostSetup, key: str) -> dict[str, dict[str, object]]:
    """By file, the user's first."""
    return {path: mapping(Walk().read_json(path, has_comments=True).get(key)) for path in setup.hook_files()}


def obstacles(setup: HostSetup) -> Iterator[Finding]:
    layers = _settings(setup, "hooksConfig")
    deciding = [path for path, switches in layers.items() if "enabled" in switches][-1:]
    for path, switches in layers.items():
        if (path in deciding and switches["enabled"] is False) or HOOK_NAME in texts(switches.get("disabled")):
            yield Finding("hook", path, "hooksConfig turns the hook off", "Remove that setting.", is_error=True)


def pending_steps(setup: HostSetup) -> Iterator[Finding]:
    asks = mapping(_settings(setup, "security")[setup.hook_file(False)].get("folderTrust")).get("enabled")
    trusts_all = asks is False or os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true"
    if not trusts_all and not setup.host.folders_trusted():
        problem = "Gemini CLI has no record of trusting this folder, and runs no hook in one that it does not trust"
        yield Finding(
            "hook", f"{setup.host.config}/trustedFolders.json", problem, "Start it here, and trust the folder."
        )
