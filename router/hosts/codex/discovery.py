"""Finds skills as Codex does."""

import codecs
import os

from router.catalog import Entry
from router.catalog.problems import NO_PROBLEM, Problem, problem
from router.catalog.skill import Skill
from router.catalog.walk import Owner, Walk
from router.hosts.codex import Codex, read_toml
from router.hosts.discovery import keep_untrusted_names_plain, owner_of
from router.hosts.host import Agent
from router.hosts.own_files import drop_own_entries
from router.storage.files import read_text
from router.storage.json_values import items, mapping, path_in, text, texts
from router.storage.yaml_text import read_mapping
from router.system.paths import expanduser, is_within, normpath, realpath
from router.text import quoted

DEEPEST_SKILL = 6
LONGEST_NAME = 64
LARGEST_POLICY = 1_000_000
# Watching for a policy that is not there yet costs every message a check for each skill.
MOST_WATCHED_POLICIES = 300


def read_config(host: Agent, walk: Walk) -> dict[str, object]:
    path = f"{host.config}/config.toml"
    try:
        return read_toml(path) if walk.watch(path) else {}
    except ValueError as error:
        walk.report(path, problem("bad-settings", format="TOML", cause=error))
        return {}


class _CodexWalk(Walk):
    def __init__(self) -> None:
        super().__init__(names_from_frontmatter=True)
        self.rules: list[dict[str, object]] = []  # [[skills.config]], with real paths. The last that fits wins.

    def admit(self, entry: Entry, skill: Skill) -> Problem:
        if fault := _why_dropped(entry.path, skill) or super().admit(entry, skill):
            return fault
        if (namesake := self.entries.get(entry.name)) and self.is_off(namesake):
            del self.entries[entry.name]  # Codex keeps both, so one that is off hides nothing.
        return NO_PROBLEM

    def is_off(self, entry: Entry) -> bool:
        products = [product.lower() for product in texts(self._policy(entry).get("products"))]
        if products and "codex" not in products:
            return True
        for rule in reversed(self.rules):
            if rule.get("name") == entry.name or rule["path"] == realpath(entry.path):
                return rule.get("enabled") is False
        return False

    def is_manual(self, entry: Entry) -> bool:
        return text(self._policy(entry).get("allow_implicit_invocation")).lower() == "false"

    def _policy(self, entry: Entry) -> dict[str, object]:
        path = f"{os.path.dirname(entry.path)}/agents/openai.yaml"
        is_watched = len(self.entries) <= MOST_WATCHED_POLICIES or os.path.exists(path)
        if not is_watched or not self.watch(path):
            return {}
        try:
            return mapping(read_mapping(read_text(path, LARGEST_POLICY)).get("policy"))
        except ValueError:
            return {}


def discover(host: Codex) -> Walk:
    walk = _CodexWalk()
    config = read_config(host, walk)
    for rule in map(mapping, items(mapping(config.get("skills")).get("config"))):
        walk.rules.append(rule | {"path": realpath(expanduser(path_in(rule.get("path"))))})
    if "project_root_markers" in config:
        _watch_markers(walk, host)
    for folder, origin in host.skill_folders():
        walk.add_tree(folder, owner_of(host, folder, origin), DEEPEST_SKILL)
    for identifier, settings in sorted(mapping(config.get("plugins")).items()):
        if mapping(settings).get("enabled") is not False:
            _add_plugin(walk, host, path_in(identifier))
    drop_own_entries(walk.entries)
    off = {entry.path for entry in walk.entries.values() if walk.is_off(entry)}  # By the names that Codex knows.
    keep_untrusted_names_plain(walk, host, host.config_file)
    walk.switches = {
        "off": [entry.name for entry in walk.entries.values() if entry.path in off],
        "manual": [entry.name for entry in walk.entries.values() if walk.is_manual(entry)],
    }
    return walk


def _watch_markers(walk: Walk, host: Codex) -> None:
    """Only for their coming: one that exists, such as .hg, changes all the time."""
    for marker in host.root_markers():
        for folder in host.ancestors:
            if not os.path.exists(f"{folder}/{marker}"):
                walk.watch(f"{folder}/{marker}")


def _add_plugin(walk: Walk, host: Codex, identifier: str) -> None:
    name, _, marketplace = identifier.partition("@")
    versions = walk.children(f"{host.config}/plugins/cache/{marketplace}/{name}")
    if not versions:
        return
    plugin = max(versions, key=lambda version: version.stat(follow_symlinks=False).st_mtime).path
    for folder in _plugin_folders(walk, plugin, name):
        walk.add_tree(folder, Owner("plugin", realpath(plugin), f"{name}:"), DEEPEST_SKILL)


def _plugin_folders(walk: Walk, plugin: str, name: str) -> list[str]:
    """Those that the manifest names replace the usual one."""
    manifest = walk.read_json(f"{plugin}/.codex-plugin/plugin.json")
    manifest = manifest or walk.read_json(f"{plugin}/.claude-plugin/plugin.json")
    folders = []
    for relative in texts(manifest.get("skills")):
        folder = normpath(f"{plugin}/{path_in(relative)}")
        if not is_within(folder, plugin):
            walk.report(plugin, problem("plugin-path-outside", quoted(relative, 100), plugin=name))
            continue
        if not walk.watch(folder):
            walk.report(plugin, problem("plugin-path-missing", quoted(relative, 100), plugin=name))
        folders.append(folder)
    return folders or [f"{plugin}/skills"]


def _why_dropped(path: str, skill: Skill) -> Problem:
    if os.path.islink(path):
        return problem("linked-skill-file", host=Codex.title)
    if len(skill.alias) > LONGEST_NAME:
        return problem("name-too-long", host=Codex.title, longest=LONGEST_NAME)
    if skill.is_garbled:
        return skill.fault
    try:
        with open(path, "rb") as file:
            opening = file.read(len(codecs.BOM_UTF8))
    except OSError as error:
        return problem("unreadable", cause=error.strerror)
    return problem("byte-order-mark", host=Codex.title) if opening == codecs.BOM_UTF8 else NO_PROBLEM
