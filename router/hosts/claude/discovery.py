"""Finds skills as Claude Code does: the same folders, names and precedence."""

from router.catalog.scan import Scan
from router.hosts.claude.availability import fits
from router.hosts.claude.places import Claude
from router.hosts.claude.plugins import add_plugins
from router.hosts.own_files import drop_own_entries
from router.shapes import mapping, texts


def discover(host: Claude) -> Scan:
    scan = Scan()
    for kind in ("skills", "commands") if host.main_config else ():
        scan.watch(f"{host.project_folders[-1]}/.claude/{kind}")  # Its coming ends the main checkout's say.
    for folder, origin in host.skill_folders():
        scan.add_skills(folder, origin)
    for folder, origin in host.skill_folders("commands"):
        scan.add_commands(folder, origin)
    settings = [scan.read_json(path) for path in host.settings_files()]
    add_plugins(scan, host, _merged(settings, "enabledPlugins"))
    drop_own_entries(scan)
    overrides = _merged(settings, "skillOverrides")
    no_bundled = [layer["disableBundledSkills"] for layer in settings if "disableBundledSkills" in layer]
    scan.switches = {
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
    return scan


def _merged(settings: list[dict[str, object]], key: str) -> dict[str, object]:
    return {name: value for layer in settings for name, value in mapping(layer.get(key)).items()}
