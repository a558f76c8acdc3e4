"""What keeps Claude Code from running a registered hook."""

import os
from collections.abc import Iterator
from dataclasses import replace

from router.catalog.walk import Walk
from router.doctor.finding import Finding
from router.doctor.layers import Layer, deciding, managed_preferences
from router.hosts.claude import Claude
from router.setup.plugin import Plugin, enabled_plugin
from router.storage.json_values import items
from router.system.paths import joinpath
from router.text import truth_of

# What --bare and --safe-mode set. Left in a shell's profile, they hold for every conversation.
_MODES_WITHOUT_HOOKS = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")
_PLUGINS_ONLY = "strictPluginOnlyCustomization"


def obstacles(host: Claude) -> Iterator[Finding]:
    own = [_read(path) for path in host.settings_files() if path not in host.managed_settings_files()]
    policies = _policies_in_force(host)

    layers = own + [layer for policy in reversed(policies) for layer in policy]
    disabling = deciding(layers, "disableAllHooks")
    if disabling.value("disableAllHooks") is True:
        yield disabling.error("disableAllHooks is set, so no hook runs")

    plugin = enabled_plugin(host)
    for policy in policies:
        yield from _locks(policy, plugin)

    for variable in _MODES_WITHOUT_HOOKS:
        if truth_of(os.environ.get(variable)):
            problem = f"{variable} is set in the environment, so none of your hooks runs"
            yield Finding("hook", f"${variable}", problem, "Unset it, and start Claude Code again.", is_error=True)


def _read(path: str, is_managed: bool = False) -> Layer:
    return Layer(path, Walk().read_json(path), is_managed)


def _policies_in_force(host: Claude) -> list[list[Layer]]:
    """The sources of managed settings, strongest first. The first that has any stands alone, unless it merges."""
    from_server = [_read(joinpath(host.config, "remote-settings.json"), is_managed=True)]
    from_device = [managed_preferences("com.anthropic.claudecode")]
    from_files = [_read(path, is_managed=True) for path in host.managed_settings_files()]

    in_use = []
    for policy in (from_server, from_device, from_files):
        if any(layer.settings for layer in policy):
            in_use.append(policy)
    if in_use and any(layer.value("managedSourcesBehavior") == "merge" for layer in in_use[0]):
        return in_use
    return in_use[:1]


def _locks(policy: list[Layer], plugin: Plugin | None) -> Iterator[Finding]:
    """The keys that count only in managed settings."""
    deciding_layer = deciding(policy, "allowManagedHooksOnly")
    is_exempt = plugin is not None and plugin.is_managed
    if truth_of(deciding_layer.value("allowManagedHooksOnly")) and not is_exempt:
        yield deciding_layer.error("allowManagedHooksOnly is set, so only your organisation's hooks run")

    if not plugin and (locking := _keeping_to_plugins(policy, "hooks")):
        yield locking.error(f"{_PLUGINS_ONLY} covers hooks, so none in your settings runs")
    elif locking := _keeping_to_plugins(policy, "skills"):
        problem = f"{_PLUGINS_ONLY} covers skills, so neither your own skills nor the /sm command load"
        if plugin:
            problem = f"{_PLUGINS_ONLY} covers skills, so your own skills do not load"
        yield replace(locking.error(problem), kind="broken")


def _keeping_to_plugins(policy: list[Layer], subject: str) -> Layer | None:
    """Lists from several files add up, while true or false replaces what came before."""
    for layer in reversed(policy):
        locked = layer.value(_PLUGINS_ONLY)
        if locked is False:
            return None
        if truth_of(locked) or subject in items(locked):
            return layer
    return None
