"""Finds skills as Gemini CLI does, and reads its record of trust."""

import os

from router.catalog.scan import Scan
from router.hosts.gemini.places import Gemini
from router.shapes import mapping, text, texts

_IN_NAMES = str.maketrans(dict.fromkeys(':\\/<>*?"|', "-"))


def discover(host: Gemini, opens_files: bool) -> Scan:
    scan = Scan(names_from_frontmatter=opens_files)
    folders = host.skill_folders()
    enablement = scan.read_json(f"{host.config}/extensions/extension-enablement.json")
    for extension in scan.children(f"{host.config}/extensions"):
        if extension.is_dir() and _is_enabled(
            texts(mapping(enablement.get(extension.name)).get("overrides")), host
        ):
            record = scan.read_json(f"{extension.path}/.gemini-extension-install.json")
            linked = text(record.get("source")) if record.get("type") == "link" else ""
            folders.append((f"{linked or extension.path}/skills", "plugin"))
    for folder, origin in folders:
        scan.add_tree(folder, origin, depth=1)
    for entry in list(scan.entries.values()) if opens_files else ():
        del scan.entries[entry.name]
        if scan.skill(entry).alias:
            entry.name = entry.name.translate(_IN_NAMES)
            scan.entries.setdefault(entry.name, entry)
        else:
            scan.watch(entry.path)
            scan.broken.append((entry.path, "no name: Gemini CLI needs one in the frontmatter"))
    layers = [mapping(scan.read_json(path, has_comments=True).get("skills")) for path in host.settings_files()]
    switched = [layer["enabled"] for layer in layers if "enabled" in layer]
    scan.switches = {
        "off": [name.lower() for layer in layers for name in texts(layer.get("disabled"))],
        "all_off": ["skills.enabled"] if switched[-1:] == [False] else [],
    }
    return scan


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
    rules = Scan().read_json(f"{host.config}/trustedFolders.json", has_comments=True)
    here = f"{os.path.realpath(host.project)}/"
    covering = [
        (len(folder), level)
        for folder, level in rules.items()
        if here.startswith(
            f"{os.path.realpath(os.path.dirname(folder) if level == 'TRUST_PARENT' else folder).rstrip('/')}/"
        )
    ]
    return bool(covering) and max(covering, key=lambda rule: rule[0])[1] in ("TRUST_FOLDER", "TRUST_PARENT")
