"""Finds skills as Gemini CLI does."""

import os

from router.catalog import Entry
from router.catalog.problems import NO_PROBLEM, Problem, problem
from router.catalog.skill import Skill
from router.catalog.walk import Owner, Walk
from router.hosts.discovery import keep_untrusted_names_plain, owner_of
from router.hosts.gemini import Gemini
from router.hosts.own_files import drop_own_entries
from router.storage.json_values import mapping, path_in, text, texts
from router.system.paths import realpath

_IN_NAMES = str.maketrans(dict.fromkeys(':\\/<>*?"|', "-"))


class _GeminiWalk(Walk):
    def admit(self, entry: Entry, skill: Skill) -> Problem:
        entry.name = skill.alias.translate(_IN_NAMES)
        return NO_PROBLEM if entry.name else problem("no-name", host=Gemini.title)


def discover(host: Gemini) -> Walk:
    walk = _GeminiWalk(names_from_frontmatter=True)
    for folder, origin in host.skill_folders():
        walk.add_tree(folder, owner_of(host, folder, origin))
    _add_extensions(walk, host)
    drop_own_entries(walk.entries)
    keep_untrusted_names_plain(walk, host, host.trust_file)
    walk.switches = _switches(walk, host)
    return walk


def _add_extensions(walk: Walk, host: Gemini) -> None:
    enablement = walk.read_json(host.enablement_file)
    for extension in filter(os.DirEntry.is_dir, walk.children(f"{host.config}/extensions")):
        record = walk.read_json(f"{extension.path}/.gemini-extension-install.json")
        folder = path_in(record.get("source")) if record.get("type") == "link" else extension.path
        name = text(walk.read_json(f"{folder}/gemini-extension.json").get("name"))
        if name and _is_enabled(texts(mapping(enablement.get(name)).get("overrides")), host):
            walk.add_tree(f"{folder}/skills", Owner("plugin", realpath(folder)))


def _is_enabled(overrides: list[str], host: Gemini) -> bool:
    """Each rule is a folder, with * for those below it and ! to disable. The last that fits wins."""
    here = f"/{host.project.lstrip('/')}/"  # A rule opens with a slash even before a drive.
    for rule in reversed(overrides):
        folder = rule.lstrip("!")
        if here == folder or (folder.endswith("*") and here.startswith(folder[:-1])):
            return not rule.startswith("!")
    return True


def _switches(walk: Walk, host: Gemini) -> dict[str, list[str]]:
    off = []
    is_on = True
    for path in host.settings_files():
        settings = mapping(walk.read_json(path, has_comments=True).get("skills"))
        off += [name.lower() for name in texts(settings.get("disabled"))]
        if "enabled" in settings:
            is_on = settings["enabled"] is not False
    return {"off": off, "all_off": [] if is_on else ["skills.enabled"]}
