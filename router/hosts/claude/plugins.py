"""Finds the skills and commands of enabled plugins, and says why one does not load."""

import os

from router.catalog import is_plain_name, shown_name
from router.catalog.problems import problem
from router.catalog.walk import Owner, Walk
from router.hosts.claude import Claude
from router.hosts.discovery import owner_of
from router.hosts.host import repository_of
from router.storage.json_values import items, mapping, path_in, text, texts
from router.system.paths import expanduser, is_within, joinpath, normpath, realpath
from router.text import quoted

MANIFEST = ".claude-plugin/plugin.json"
LONGEST_SHOWN_PATH = 100


class Plugin:
    def __init__(self, name: str, folder: str, declared: dict[str, object], boundary: str = "") -> None:
        self.name = name  # In its marketplace. Its manifest may give another.
        self.folder = normpath(folder) if folder else ""
        self.declared = declared  # Its entry in the marketplace.
        self.boundary = boundary or folder  # Its links may lead out of this folder only to a skill.


def add_installed_plugins(walk: Walk, host: Claude, enabled: dict[str, object]) -> None:
    record_file = f"{host.plugins_folder}/installed_plugins.json"
    installed = mapping(walk.read_json(record_file).get("plugins"))
    marketplaces = walk.read_json(f"{host.plugins_folder}/known_marketplaces.json")
    local = {name: _local_plugins(walk, mapping(known)) for name, known in marketplaces.items()}
    for identifier in sorted(identifier for identifier, is_on in enabled.items() if is_on is True):
        name, _, marketplace = identifier.partition("@")
        on_disk = local.get(marketplace, {})
        if on_disk and name not in on_disk:
            walk.report(record_file, problem("plugin-withdrawn", plugin=shown_name(identifier)))
        elif name in on_disk and on_disk[name].folder:
            _add_plugin(walk, on_disk[name])
        elif plugin := _installed_plugin(name, items(installed.get(identifier)), host):
            _add_plugin(walk, plugin)
        elif marketplace in marketplaces and identifier not in installed:
            # Other suffixes, such as @builtin, name plugins that need no installing.
            walk.report(record_file, problem("plugin-not-installed", plugin=shown_name(identifier)))


def add_folder_plugins(walk: Walk, host: Claude, enabled: dict[str, object]) -> None:
    """Those that stand among the user's skills or the launch folder's, and need no installing."""
    roots = [(f"{host.config}/skills", "user")]
    if f"{host.project}/.claude" in host.project_configs:
        roots.append((f"{host.project}/.claude/skills", "project"))
    for root, origin in roots:
        boundary = owner_of(host, root, origin).boundary
        for child in walk.children(root):
            if child.name.startswith(".") or not os.access(f"{child.path}/{MANIFEST}", os.F_OK):
                continue
            name = text(walk.read_json(f"{child.path}/{MANIFEST}").get("name")) or child.name
            if enabled.get(f"{name}@skills-dir") is not False:
                _add_plugin(walk, Plugin(child.name, child.path, {}, boundary))


def _installed_plugin(name: str, records: list[object], host: Claude) -> Plugin | None:
    """Old versions stay in the plugin cache, so only the install record says which folder loads."""
    for record in map(mapping, records):
        folder = expanduser(path_in(record.get("installPath")))
        if folder and _applies(record, host):
            return Plugin(name, folder, mapping(record.get("entryDeclarations")))
    return None


def _applies(record: dict[str, object], host: Claude) -> bool:
    """A plugin installed for a project loads anywhere in its repository that the settings enable it."""
    if record.get("scope") not in ("project", "local"):
        return True
    project = realpath(path_in(record.get("projectPath")))
    # Folders without settings share one index, so none of them may get a plugin that the others lack.
    return bool(host.project_settings) and (repository_of(project) or project) == realpath(host.root)


def _local_plugins(walk: Walk, marketplace: dict[str, object]) -> dict[str, Plugin]:
    """Those of a marketplace that is a local folder. One that is kept outside it has no folder here.

    Such a plugin loads from there as it now is, whether or not it was ever installed.
    """
    if mapping(marketplace.get("source")).get("source") != "directory":
        return {}
    root = expanduser(path_in(marketplace.get("installLocation")))
    listing = walk.read_json(f"{root}/.claude-plugin/marketplace.json")
    plugin_root = path_in(mapping(listing.get("metadata")).get("pluginRoot"))
    plugins = {}
    for entry in map(mapping, items(listing.get("plugins"))):
        name = text(entry.get("name"))
        relative = path_in(entry.get("source"))
        base = "" if relative.startswith(".") else plugin_root
        folder = joinpath(root, base, relative) if relative else ""
        plugins[name] = Plugin(name, folder, {**entry, "relativeSource": relative}, boundary=root)
    return plugins


def _add_plugin(walk: Walk, plugin: Plugin) -> None:
    manifest = walk.read_json(f"{plugin.folder}/{MANIFEST}")
    name = text(manifest.get("name")) or plugin.name
    if not is_plain_name(name):
        walk.report(plugin.folder, problem("plugin-bad-name"))
        return
    if not os.path.isdir(plugin.folder):
        walk.watch(plugin.folder)
        walk.report(plugin.folder, problem("plugin-folder-missing", plugin=name))
        return
    plugin.name = name
    owner = Owner("plugin", realpath(plugin.boundary), f"{name}:")
    for folder in _skill_folders(walk, plugin, manifest):
        if walk.watch(f"{folder}/SKILL.md"):
            walk.add_skill(folder, owner, _name_at_root(walk, folder, owner) if folder == plugin.folder else "")
        else:
            walk.add_skills(folder, owner)
    _add_commands(walk, plugin, manifest, owner)


def _skill_folders(walk: Walk, plugin: Plugin, manifest: dict[str, object]) -> list[str]:
    """Each is one skill, or holds several."""
    listed = texts(plugin.declared.get("skills"))
    if listed and text(plugin.declared.get("relativeSource")) in ("./", "."):
        return _declared_paths(walk, plugin, listed)  # The plugin is the whole marketplace, and picks from it.
    usual = f"{plugin.folder}/skills"
    declared = texts(manifest.get("skills")) + listed
    if declared or walk.watch(usual):
        return list(dict.fromkeys([usual, *_declared_paths(walk, plugin, declared)]))
    return [plugin.folder] if walk.watch(f"{plugin.folder}/SKILL.md") else []


def _name_at_root(walk: Walk, folder: str, owner: Owner) -> str:
    """The folder is named for a version, so the frontmatter names the skill."""
    alias = walk.alias_at(f"{folder}/SKILL.md", owner)
    return alias if is_plain_name(alias) else ""


def _add_commands(walk: Walk, plugin: Plugin, manifest: dict[str, object], owner: Owner) -> None:
    if "commands" not in manifest:
        walk.add_commands(f"{plugin.folder}/commands", owner)
    declared = texts(manifest.get("commands")) + texts(plugin.declared.get("commands"))
    for path in _declared_paths(walk, plugin, declared):
        walk.add_commands(path, owner)
    for name, command in mapping(manifest.get("commands")).items():
        for path in _declared_paths(walk, plugin, texts(mapping(command).get("source"))):
            stem = os.path.splitext(os.path.basename(path))[0]
            walk.add_command(path, owner, name if is_plain_name(name) else stem)


def _declared_paths(walk: Walk, plugin: Plugin, relatives: list[str]) -> list[str]:
    """Those that can load. The others are reported."""
    paths = []
    for relative in filter(path_in, relatives):
        path = normpath(joinpath(plugin.folder, relative))
        if is_within(path, plugin.folder) and walk.watch(path):
            paths.append(path)
            continue
        code = "plugin-path-missing" if is_within(path, plugin.folder) else "plugin-path-outside"
        walk.report(plugin.folder, problem(code, quoted(relative, LONGEST_SHOWN_PATH), plugin=plugin.name))
    return paths
