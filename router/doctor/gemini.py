"""What keeps Gemini CLI from running a registered hook."""

import os
import sys
from collections.abc import Iterator

from router.catalog.walk import Walk
from router.doctor.finding import Finding
from router.doctor.layers import Layer, deciding, is_closed_to_users
from router.hosts.host import Agent
from router.setup.gemini import HOOK_NAME
from router.setup.hosts import setup_of
from router.storage.json_values import texts
from router.system.paths import joinpath

_SYSTEM_SETTINGS = {
    "darwin": "/Library/Application Support/GeminiCli/settings.json",
    "win32": r"C:\ProgramData\gemini-cli\settings.json",
    "linux": "/etc/gemini-cli/settings.json",
}
_ENABLED, _ASKS_FOR_TRUST = "hooksConfig.enabled", "security.folderTrust.enabled"


def obstacles(host: Agent) -> Iterator[Finding]:
    layers = _layers(host, with_project=_trusts_folder(host))
    in_force = _in_force(layers)
    disabling = _disabling(in_force)
    for layer in disabling:
        yield layer.error("hooksConfig turns the hook off")
    if disabling:
        return
    for layer in _disabling(layers):
        problem = (
            "hooksConfig turns the hook off in a system file; "
            "a recent Gemini CLI skips that file, because others than root can write there"
        )
        yield Finding("hook", layer.path, problem, "If routing does not work, remove that setting.")


def pending_steps(host: Agent) -> Iterator[Finding]:
    if not _trusts_folder(host):
        problem = "Gemini CLI has no record of trusting this folder, and runs no hook in one that it does not trust"
        path = joinpath(host.config, "trustedFolders.json")
        yield Finding("hook", path, problem, "Start it here, and trust the folder.")


def _layers(host: Agent, with_project: bool) -> list[Layer]:
    """Weakest first. The user can override the system's defaults, but not its settings."""
    usual = _SYSTEM_SETTINGS.get(sys.platform, _SYSTEM_SETTINGS["linux"])
    system = os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or usual
    beside = joinpath(os.path.dirname(system), "system-defaults.json")
    defaults = os.environ.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or beside

    setup = setup_of(host)
    own = setup.hook_files() if with_project else [setup.hook_file(False)]
    return [_read(defaults, is_managed=True), *map(_read, own), _read(system, is_managed=True)]


def _read(path: str, is_managed: bool = False) -> Layer:
    return Layer(path, Walk().read_json(path, has_comments=True), is_managed)


def _in_force(layers: list[Layer]) -> list[Layer]:
    present = [layer for layer in layers if layer.settings]
    return [layer for layer in present if not layer.is_managed or is_closed_to_users(layer.path)]


def _disabling(layers: list[Layer]) -> list[Layer]:
    """The strongest `enabled` holds, while the lists of disabled hooks add up."""
    found = [layer for layer in layers if HOOK_NAME in texts(layer.value("hooksConfig.disabled"))]
    strongest = deciding(layers, _ENABLED)
    if strongest.value(_ENABLED) is False and strongest not in found:
        found.append(strongest)
    return found


def _trusts_folder(host: Agent) -> bool:
    asking = deciding(_in_force(_layers(host, with_project=False)), _ASKS_FOR_TRUST)
    if asking.value(_ASKS_FOR_TRUST) is False or os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return True
    return bool(host.folders_trusted())
