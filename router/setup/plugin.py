"""Whether the router is installed as a plugin of Claude Code, and how the build of its environment stands."""

import os
import re
import sys
from typing import NamedTuple

from router.catalog.walk import Walk
from router.hosts.claude import Claude
from router.hosts.claude.settings import read_settings
from router.hosts.host import Agent
from router.hosts.own_files import PLUGIN
from router.storage.json_values import items, json_or_empty, mapping, path_in, text
from router.system.paths import is_within, joinpath, realpath


class Plugin(NamedTuple):
    identifier: str  # With its marketplace, as `claude plugin` takes it.
    data: str  # Where it builds its environment. plugin/environments.py says what is in there.
    is_enabled: bool  # In this project.
    is_managed: bool  # Whether an organisation's settings enable it.


class Build(NamedTuple):
    is_usable: bool  # An earlier environment may go on routing after a failure.
    problem: str
    remedy: str


def installed_plugins(host: Agent) -> list[Plugin]:
    """Those of every scope and project, enabled or not: all of them use the user's data."""
    if not isinstance(host, Claude):
        return []
    records = mapping(json_or_empty(f"{host.plugins_folder}/installed_plugins.json").get("plugins"))
    enabled = read_settings(Walk(), host).merged("enabledPlugins")
    policies = [mapping(json_or_empty(path).get("enabledPlugins")) for path in host.managed_settings_files()]
    plugins = []
    for identifier, installs in records.items():
        if identifier.partition("@")[0] == PLUGIN and any(map(_is_live, items(installs))):
            data = joinpath(host.plugins_folder, "data", re.sub(r"[^A-Za-z0-9_-]", "-", identifier))
            is_managed = any(policy.get(identifier) is True for policy in policies)
            plugins.append(Plugin(identifier, data, enabled.get(identifier) is True, is_managed))
    return plugins


def enabled_plugin(host: Agent) -> Plugin | None:
    return next((plugin for plugin in installed_plugins(host) if plugin.is_enabled), None)


def is_running_from_plugin() -> bool:
    return is_within(realpath(os.path.dirname(sys.executable)), realpath(f"{Claude().plugins_folder}/data"))


def read_build(plugin: Plugin) -> Build:
    failure = json_or_empty(joinpath(plugin.data, "failure.json"))
    is_usable = os.path.exists(joinpath(plugin.data, "current"))
    return Build(is_usable, text(failure.get("problem")), text(failure.get("remedy")))


def _is_live(install: object) -> bool:
    """The host keeps the record of a project that has been deleted."""
    project = path_in(mapping(install).get("projectPath"))
    return not project or os.path.isdir(project)
