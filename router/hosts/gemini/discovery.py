"""Finds skills as Gemini CLI does, and reads its record of trust."""

import os

from router.catalog.entry import Entry
from router.catalog.problems import NO_PROBLEM, Problem, problem
from router.catalog.skill import Skill
from router.catalog.walk import Walk, path_in
from router.hosts.gemini.adapter import Gemini
from router.hosts.own_files import drop_own_entries
from router.storage.json_values import mapping, text, texts

_IN_NAMES = str.maketrans(dict.fromkeys(':\\/<>*?"|', "-"))


class _GeminiWalk(Walk):
    def admit(self, entry: Entry, skill: Skill) -> Problem:
        entry.name = skill.alias.translate(_IN_NAMES)
        return NO_PROBLEM if entry.name else problem("no-name", host="Gemini CLI")


def discover(host: Gemini, opens_files: bool) -> Walk:
    walk = _GeminiWalk(names_from_frontmatter=opens_files)
    for folder, origin in host.skill_folders():
        walk.add_tree(folder, origin)
    enablement = walk.read_json(f"{host.config}/extensions/extension-enablement.json")
    for extension in filter(os.DirEntry.is_dir, walk.children(f"{host.config}/extensions")):
        record = walk.read_json(f"{extension.path}/.gemini-extension-install.json")
        folder = path_in(record.get("source")) if record.get("type") == "link" else extension.path
        name = text(walk.read_json(f"{folder}/gemini-extension.json").get("name"))
        if name and _is_enabled(texts(mapping(enablement.get(name)).get("overrides")), host):
            walk.add_tree(f"{folder}/skills", "plugin")
    drop_own_entries(walk)
    layers = [mapping(walk.read_json(path, has_comments=True).get("skills")) for path in host.settings_files()]
    switched = [layer["enabled"] for layer in layers if "enabled" in layer]
    walk.switches = {
        "off": [name.lower() for layer in layers for name in texts(layer.get("disabled"))],
        "all_off": ["skills.enabled"] if switched[-1:] == [False] else [],
    }
    return walk


def _is_enabled(overrides: list[str], host: Gemini) -> bool:
    """Each rule is a folder, with * for those below it and ! to disable. The last that fits wins."""
    here = f"{host.project}/"
    fitting = [
        rule
        for rule in overrides
        if here == (folder := rule.lstrip("!")) or (folder.endswith("*") and here.startswith(folder[:-1]))
    ]
    return not fitting or not fitting[-1].startswith("!")


def is_trusted(host: Gemini) -> bool:
    """The longest rule that covers the launch folder decides."""
    rules = Walk().read_json(f"{host.config}/trustedFolders.json", has_comments=True)
    here = f"{os.path.realpath(host.project)}/"
    covering = [
        (len(folder), level)
        for folder, level in rules.items()
        if path_in(folder)
        and here.startswith(
            f"{os.path.realpath(os.path.dirname(folder) if level == 'TRUST_PARENT' else folder).rstrip('/')}/"
        )
    ]
    return bool(covering) and max(covering, key=lambda rule: rule[0])[1] in ("TRUST_FOLDER", "TRUST_PARENT")
