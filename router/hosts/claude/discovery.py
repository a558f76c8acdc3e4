"""Finds skills as Claude Code does: the same folders, names and precedence."""

from router.catalog.walk import Walk
from router.hosts.claude.adapter import Claude
from router.hosts.claude.permissions import fits
from router.hosts.claude.plugins import add_plugins
from router.hosts.own_files import drop_own_entries
from router.storage.json_values import mapping, texts


def discover(host: Claude) -> Walk:
    walk = Walk()
    for kind in ("skills", "commands") if host.main_config else ():
        walk.watch(f"{host.project_folders[-1]}/.claude/{kind}")  # Its coming ends the main checkout's say.
    for folder, origin in host.skill_folders():
        walk.add_skills(folder, origin)
    for folder, origin in host.skill_folders("commands"):
        walk.add_commands(folder, origin)
    settings = [walk.read_json(path) for path in host.settings_files()]
    add_plugins(walk, host, _merged(settings, "enabledPlugins"))
    drop_own_entries(walk)
    overrides = _merged(settings, "skillOverrides")
    no_bundled = [layer["disableBundledSkills"] for layer in settings if "disableBundledSkills" in layer]
    walk.switches = {
        "off": [name for name, value in overrides.items() if value == "off"],
        "manual": [name for name, value in overrides.items() if value == "user-invocable-only"],
        "denied": [
            rule
            for layer in settings
            for rule in texts(mapping(layer.get("permissions")).get("deny"))
            if fits("Skill", rule) or rule.startswith("Skill(")
        ],
        "origins_off": ["bundled"] if no_bundled[-1:] == [True] else [],
    }
    return walk


def _merged(settings: list[dict[str, object]], key: str) -> dict[str, object]:
    return {name: value for layer in settings for name, value in mapping(layer.get(key)).items()}
