"""Finds the skills and commands of enabled plugins."""

import os

from router.catalog.walk import Walk
from router.hosts.claude.adapter import Claude
from router.hosts.host import repository_of
from router.storage.json_values import items, mapping, text, texts


def add_plugins(walk: Walk, host: Claude, enabled: dict[str, object]) -> None:
    installed = mapping(walk.read_json(f"{host.config}/plugins/installed_plugins.json").get("plugins"))
    marketplaces = walk.read_json(f"{host.config}/plugins/known_marketplaces.json")
    local = {name: _local_entries(walk, mapping(known)) for name, known in marketplaces.items()}
    for identifier in sorted(identifier for identifier, is_on in enabled.items() if is_on is True):
        name, _, marketplace = identifier.partition("@")
        entries = local.get(marketplace)
        if entries and name not in entries:
            continue  # Withdrawn from its marketplace.
        folder, declared = entries[name] if entries else ("", {})
        if not folder:
            # Old versions stay in the plugin cache, so only the install record says which folder loads.
            records = map(mapping, items(installed.get(identifier)))
            record = next((record for record in records if _applies(record, host)), {})
            folder, declared = text(record.get("installPath")), mapping(record.get("entryDeclarations"))
        if folder:
            _add_plugin(walk, os.path.expanduser(folder), name, declared)
    for child in walk.children(f"{host.config}/skills"):
        is_plugin = os.access(f"{child.path}/.claude-plugin/plugin.json", os.F_OK)
        if is_plugin and enabled.get(f"{child.name}@skills-dir") is not False:
            _add_plugin(walk, child.path, child.name, {})


def _applies(record: dict[str, object], host: Claude) -> bool:
    """A plugin installed for a project loads anywhere in its repository that the settings enable it."""
    if record.get("scope") not in ("project", "local"):
        return True
    project = os.path.realpath(text(record.get("projectPath")))
    here = os.path.realpath(host.repository or host.project)
    # Folders without settings share one index, so none of them may get a plugin that the others lack.
    return bool(host.project_settings) and (repository_of(project) or project) == here


def _local_entries(walk: Walk, marketplace: dict[str, object]) -> dict[str, tuple[str, dict[str, object]]]:
    """For a marketplace that is a local folder: each plugin's folder, if it is inside, and its entry.

    Such a plugin loads from there as it now is, whether or not it was ever installed.
    """
    if mapping(marketplace.get("source")).get("source") != "directory":
        return {}
    root = os.path.expanduser(text(marketplace.get("installLocation")))
    listing = walk.read_json(f"{root}/.claude-plugin/marketplace.json")
    entries = {}
    for entry in map(mapping, items(listing.get("plugins"))):
        relative = text(entry.get("source"))
        base = "" if relative.startswith(".") else text(mapping(listing.get("metadata")).get("pluginRoot"))
        folder = os.path.normpath(os.path.join(root, base, relative)) if relative else ""
        entries[text(entry.get("name"))] = folder, {**entry, "relativeSource": relative}
    return entries


def _add_plugin(walk: Walk, folder: str, entry_name: str, declared: dict[str, object]) -> None:
    manifest = walk.read_json(f"{folder}/.claude-plugin/plugin.json")
    prefix = f"{text(manifest.get('name')) or entry_name}:"
    listed = texts(declared.get("skills"))
    is_whole_marketplace = text(declared.get("relativeSource")) in ("./", ".")
    paths = listed if listed and is_whole_marketplace else ["skills", *texts(manifest.get("skills")), *listed]
    if paths == ["skills"] and not walk.watch(f"{folder}/skills"):
        paths = ["."] if walk.watch(f"{folder}/SKILL.md") else []
    for relative in paths:
        path = os.path.normpath(os.path.join(folder, relative))
        if walk.watch(f"{path}/SKILL.md"):
            name = _frontmatter_name(path) if path == os.path.normpath(folder) else ""
            walk.add_skill(path, "plugin", prefix + (name or os.path.basename(path)))
        else:
            walk.add_skills(path, "plugin", prefix)
    for relative in texts(manifest.get("commands", "commands")) + texts(declared.get("commands")):
        walk.add_commands(os.path.normpath(os.path.join(folder, relative)), "plugin", prefix)
    for name, command in mapping(manifest.get("commands")).items():
        if relative := text(mapping(command).get("source")):
            walk.add_command(os.path.normpath(os.path.join(folder, relative)), "plugin", prefix + name)


def _frontmatter_name(folder: str) -> str:
    from router.catalog.skill import read_skill

    return read_skill(f"{folder}/SKILL.md").alias
