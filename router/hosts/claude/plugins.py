"""Finds the skills and commands of enabled plugins."""

import os

from jiter import from_json

from router.catalog.scan import Scan
from router.hosts.claude.places import Places
from router.shapes import items, mapping, text, texts


def read_json(scan: Scan, path: str) -> dict[str, object]:
    """One of the host's files; empty if it is missing or, as the host treats it, unreadable."""
    if not scan.watch(path) or not os.path.isfile(path):
        return {}
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return mapping(from_json(file.read().strip().encode() or b"{}"))
    except (OSError, ValueError) as error:
        scan.broken.append((path, f"cannot be read as JSON: {error}"))
        return {}


def add_plugins(scan: Scan, places: Places, enabled: dict[str, object]) -> None:
    installed = mapping(read_json(scan, f"{places.config}/plugins/installed_plugins.json").get("plugins"))
    marketplaces = read_json(scan, f"{places.config}/plugins/known_marketplaces.json")
    for identifier, records in sorted(installed.items()):
        # Old versions stay in the plugin cache, so only the install record says which folder loads.
        record = next((mapping(r) for r in items(records) if _applies(mapping(r), places)), None)
        if record and enabled.get(identifier) is True:
            name, _, marketplace = identifier.partition("@")
            declared = mapping(record.get("entryDeclarations"))
            folder = _live_folder(mapping(marketplaces.get(marketplace)), declared) or text(
                record.get("installPath")
            )
            if folder:
                _add_plugin(scan, os.path.expanduser(folder), name, declared)
    for child in scan.children(f"{places.config}/skills"):
        is_plugin = os.access(f"{child.path}/.claude-plugin/plugin.json", os.F_OK)
        if is_plugin and enabled.get(f"{child.name}@skills-dir") is not False:
            _add_plugin(scan, child.path, child.name, {})


def _applies(record: dict[str, object], places: Places) -> bool:
    project = text(record.get("projectPath"))
    if record.get("scope") in ("project", "local"):
        return places.has_own_config and os.path.realpath(project) == os.path.realpath(places.project)
    return True


def _live_folder(marketplace: dict[str, object], declared: dict[str, object]) -> str:
    """A plugin inside a marketplace that is a local folder loads from there, not from its copy."""
    relative = text(declared.get("relativeSource"))
    if relative and mapping(marketplace.get("source")).get("source") == "directory":
        return os.path.normpath(os.path.join(text(marketplace.get("installLocation")), relative))
    return ""


def _add_plugin(scan: Scan, folder: str, entry_name: str, declared: dict[str, object]) -> None:
    manifest = read_json(scan, f"{folder}/.claude-plugin/plugin.json")
    prefix = f"{text(manifest.get('name')) or entry_name}:"
    listed = texts(declared.get("skills"))
    is_whole_marketplace = text(declared.get("relativeSource")) in ("./", ".")
    paths = listed if listed and is_whole_marketplace else ["skills", *texts(manifest.get("skills")), *listed]
    if paths == ["skills"] and not scan.watch(f"{folder}/skills"):
        paths = ["."] if scan.watch(f"{folder}/SKILL.md") else []
    for relative in paths:
        path = os.path.normpath(os.path.join(folder, relative))
        if scan.watch(f"{path}/SKILL.md"):
            name = _frontmatter_name(path) if path == os.path.normpath(folder) else ""
            scan.add_skill(path, "plugin", prefix + (name or os.path.basename(path)))
        else:
            scan.add_skills(path, "plugin", prefix)
    for relative in texts(manifest.get("commands", "commands")) + texts(declared.get("commands")):
        scan.add_commands(os.path.normpath(os.path.join(folder, relative)), "plugin", prefix)


def _frontmatter_name(folder: str) -> str:
    from router.catalog.skill import read_skill

    return read_skill(f"{folder}/SKILL.md").alias
