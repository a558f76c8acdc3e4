"""Finds skills as Codex does, and reads its config.toml."""

import os
import tomllib

from router.catalog.entry import Entry
from router.catalog.problems import NO_PROBLEM, Problem, problem
from router.catalog.skill import Skill
from router.catalog.walk import Walk, path_in
from router.hosts.agent import Agent
from router.hosts.own_files import drop_own_entries
from router.index.view import MOST_CHECKED_FILES
from router.settings import LARGEST_FILE
from router.storage.files import read_text
from router.storage.json_values import items, mapping, text, texts
from router.storage.yaml_text import read_mapping

DEEPEST_SKILL = 6
LONGEST_NAME = 64


def read_config(host: Agent, walk: Walk) -> dict[str, object]:
    path = f"{host.config}/config.toml"
    try:
        return tomllib.loads(read_text(path, LARGEST_FILE)) if walk.watch(path) else {}
    except ValueError as error:
        walk.broken.append((path, problem("bad-settings", format="TOML", cause=error)))
        return {}


def folders_trusted(host: Agent) -> set[str]:
    projects = mapping(read_config(host, Walk()).get("projects"))
    return {
        folder for folder in filter(path_in, projects) if mapping(projects[folder]).get("trust_level") == "trusted"
    }


class _CodexWalk(Walk):
    def __init__(self, host: Agent, opens_files: bool) -> None:
        super().__init__(names_from_frontmatter=opens_files)
        self.config = read_config(host, self)
        self._rules = [
            (
                text(rule.get("name")),
                os.path.realpath(os.path.expanduser(path_in(rule.get("path")))),
                rule.get("enabled"),
            )
            for rule in map(mapping, items(mapping(self.config.get("skills")).get("config")))
        ]

    def admit(self, entry: Entry, skill: Skill) -> Problem:
        if reason := _why_dropped(entry.path, skill) or super().admit(entry, skill):
            return reason
        if (namesake := self.entries.get(entry.name)) and self.is_off(namesake):
            del self.entries[entry.name]  # Codex keeps both, so one that is off hides nothing.
        return NO_PROBLEM

    def is_off(self, entry: Entry) -> bool:
        real = os.path.realpath(entry.path) if self._rules else ""
        fitting = [enabled for name, path, enabled in self._rules if name == entry.name or path == real]
        products = [product.lower() for product in texts(self.policy(entry).get("products"))]
        return fitting[-1:] == [False] or (bool(products) and "codex" not in products)

    def policy(self, entry: Entry) -> dict[str, object]:
        path = f"{os.path.dirname(entry.path)}/agents/openai.yaml"
        # Watching for a file that is not there yet costs every message a check for each skill.
        is_watched = len(self.entries) <= MOST_CHECKED_FILES or os.path.exists(path)
        if not is_watched or not self.watch(path):
            return {}
        try:
            return mapping(read_mapping(read_text(path, LARGEST_FILE)).get("policy"))
        except ValueError:
            return {}


def discover(host: Agent, opens_files: bool) -> Walk:
    walk = _CodexWalk(host, opens_files)
    for folder, origin in host.skill_folders():
        walk.add_tree(folder, origin, depth=DEEPEST_SKILL)
    for identifier, settings in sorted(mapping(walk.config.get("plugins")).items()):
        name, _, marketplace = path_in(identifier).partition("@")
        versions = walk.children(f"{host.config}/plugins/cache/{marketplace}/{name}")
        if versions and mapping(settings).get("enabled") is not False:
            newest = max(versions, key=lambda version: version.stat(follow_symlinks=False).st_mtime)
            for folder in _plugin_folders(walk, newest.path):
                walk.add_tree(folder, "plugin", f"{name}:", DEEPEST_SKILL)
    drop_own_entries(walk)
    entries = walk.entries.values() if opens_files else ()
    walk.switches = {
        "off": [entry.name for entry in entries if walk.is_off(entry)],
        "manual": [
            entry.name
            for entry in entries
            if text(walk.policy(entry).get("allow_implicit_invocation")).lower() == "false"
        ],
    }
    return walk


def _plugin_folders(walk: Walk, plugin: str) -> list[str]:
    """Those that the manifest names replace the usual one."""
    manifests = (walk.read_json(f"{plugin}/.{layout}-plugin/plugin.json") for layout in ("codex", "claude"))
    named = [
        os.path.normpath(f"{plugin}/{path_in(path)}")
        for path in texts(next(filter(None, manifests), {}).get("skills"))
    ]
    return [folder for folder in named if f"{folder}/".startswith(f"{plugin}/")] or [f"{plugin}/skills"]


def _why_dropped(path: str, skill: Skill) -> Problem:
    if os.path.islink(path):
        return problem("linked-skill-file", host="Codex")
    if len(skill.alias) > LONGEST_NAME:
        return problem("name-too-long", host="Codex", longest=LONGEST_NAME)
    if skill.is_garbled:
        return skill.fault
    try:
        with open(path, "rb") as file:
            return NO_PROBLEM if file.read(3) == b"---" else problem("byte-order-mark", host="Codex")
    except OSError as error:
        return problem("unreadable", cause=error.strerror)
