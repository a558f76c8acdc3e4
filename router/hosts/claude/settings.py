"""Reads Claude Code's settings in their layers, and turns them into the switches that the hook checks."""

from router.catalog.walk import Walk
from router.hosts.claude import Claude
from router.hosts.claude.permissions import input_pattern, names_fitting
from router.storage.json_values import mapping, texts

Layer = dict[str, object]


class Settings:
    def __init__(self, own: dict[str, Layer], managed: list[Layer], shared_file: str) -> None:
        """Both are weakest first. `own` is by path, and `shared_file` is the one that a project commits."""
        self._managed = managed
        self._layers = [*own.values(), *managed]
        self._unshared = [layer for path, layer in own.items() if path != shared_file] + managed

    def merged(self, key: str) -> dict[str, object]:
        values: dict[str, object] = {}
        for layer in self._layers:
            values |= mapping(layer.get(key))
        return values

    @property
    def allows_only_plugins(self) -> bool:
        locked = _strongest(self._managed, "strictPluginOnlyCustomization")
        return locked is True or "skills" in texts(locked)

    @property
    def syncs_skills(self) -> bool:
        is_refused = any(layer.get("syncClaudeAiSkills") is False for layer in self._unshared)
        return not is_refused and not self.allows_only_plugins

    @property
    def has_no_bundled_skills(self) -> bool:
        return _strongest(self._layers, "disableBundledSkills") is True

    @property
    def deny_rules(self) -> list[str]:
        is_locked = _strongest(self._managed, "allowManagedPermissionRulesOnly") is True
        rules = []
        for layer in self._managed if is_locked else self._layers:
            rules += texts(mapping(layer.get("permissions")).get("deny"))
        return rules


def _strongest(layers: list[Layer], key: str) -> object:
    return next((layer[key] for layer in reversed(layers) if key in layer), None)


def read_settings(walk: Walk, host: Claude) -> Settings:
    own = {path: walk.read_json(path) for path in host.settings_files()}
    managed = []
    if walk.watch(host.managed_folder):  # Most machines have none, and so pay for one check a message.
        walk.watch(f"{host.managed_folder}/managed-settings.d")
        managed = [walk.read_json(path) for path in host.managed_settings_files()]
    is_in_project = host.project in host.project_folders
    return Settings(own, managed, f"{host.project}/.claude/settings.json" if is_in_project else "")


def switches_of(settings: Settings, names: list[str], has_no_bundled_skills: bool) -> dict[str, list[str]]:
    """As permissions.py reads them. Wildcards are matched here, so that no message pays for that."""
    overrides = settings.merged("skillOverrides")
    switches = {
        "off": [name for name, value in overrides.items() if value == "off"],
        "manual": [name for name, value in overrides.items() if value == "user-invocable-only"],
        "denied": [],
        "origins_off": ["bundled"] if has_no_bundled_skills or settings.has_no_bundled_skills else [],
    }
    for rule in settings.deny_rules:
        if rule.startswith("Skill(") or names_fitting(["Skill"], rule):
            switches["denied"].append(rule)
        if pattern := input_pattern(rule):
            switches[rule] = names_fitting(names, pattern)
    return switches
