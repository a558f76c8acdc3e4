"""The plugins that Claude Code's marketplaces on this disk offer, but for those already enabled or turned off."""

import os

from router.catalog.walk import Walk
from router.hosts.claude.adapter import Claude
from router.storage.json_values import items, mapping, text, texts


def available_plugins(host: Claude) -> list[tuple[str, str, list[str]]]:
    """Each one's name@marketplace, its description, and the repositories that it comes from."""
    walk, plugins = Walk(), f"{host.config}/plugins"
    known = {name: mapping(facts) for name, facts in walk.read_json(f"{plugins}/known_marketplaces.json").items()}
    folders = [child.path for child in walk.children(f"{plugins}/marketplaces")]
    folders += [os.path.expanduser(text(facts.get("installLocation"))) for facts in known.values()]
    settings = (mapping(walk.read_json(path).get("enabledPlugins")) for path in host.settings_files())
    listed = {identifier for layer in settings for identifier in layer}
    found = []
    for folder in filter(None, dict.fromkeys(folders)):
        marketplace = walk.read_json(f"{folder}/.claude-plugin/marketplace.json")
        name = text(marketplace.get("name")) or os.path.basename(folder)
        for plugin in map(mapping, items(marketplace.get("plugins"))):
            labels = [label for key in ("category", "keywords", "tags") for label in texts(plugin.get(key))]
            sources = [mapping(facts.get("source")) for facts in (plugin, known.get(name, {}))]
            origins = [
                address for source in sources for key in ("repo", "url") for address in texts(source.get(key))
            ]
            if (identifier := f"{text(plugin.get('name'))}@{name}") not in listed:
                found.append((identifier, " ".join([text(plugin.get("description")), *labels]), origins))
    return found
