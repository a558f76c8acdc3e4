"""The plugins that Claude Code's marketplaces on this disk offer, but for those already enabled or turned off."""

import os

from router.catalog.walk import Walk
from router.hosts.claude import Claude
from router.hosts.claude.settings import read_settings
from router.storage.json_values import items, json_or_empty, mapping, path_in, text, texts
from router.system.paths import expanduser


def available_plugins(host: Claude) -> list[tuple[str, str, list[str]]]:
    """Each one's name@marketplace, its description, and the repositories that it comes from."""
    known = json_or_empty(f"{host.plugins_folder}/known_marketplaces.json")
    decided = read_settings(Walk(), host).merged("enabledPlugins")
    found = []
    for folder in _marketplace_folders(host, known):
        marketplace = json_or_empty(f"{folder}/.claude-plugin/marketplace.json")
        name = text(marketplace.get("name")) or os.path.basename(folder)
        for plugin in map(mapping, items(marketplace.get("plugins"))):
            identifier = f"{text(plugin.get('name'))}@{name}"
            if identifier not in decided:
                repositories = _repositories(plugin) + _repositories(mapping(known.get(name)))
                found.append((identifier, _description(plugin), repositories))
    return found


def _marketplace_folders(host: Claude, known: dict[str, object]) -> list[str]:
    folders = [child.path for child in Walk().children(f"{host.plugins_folder}/marketplaces")]
    folders += [expanduser(path_in(mapping(facts).get("installLocation"))) for facts in known.values()]
    return list(filter(None, dict.fromkeys(folders)))


def _description(plugin: dict[str, object]) -> str:
    parts = [text(plugin.get("description"))]
    for key in ("category", "keywords", "tags"):
        parts += texts(plugin.get(key))
    return " ".join(parts)


def _repositories(facts: dict[str, object]) -> list[str]:
    source = mapping(facts.get("source"))
    return texts(source.get("repo")) + texts(source.get("url"))
