"""Finds skills as Codex does, and reads its config.toml."""

import os
import tomllib

from router.catalog.frontmatter import read_mapping
from router.catalog.scan import Scan
from router.hosts.agent import Agent
from router.settings import read_small_file
from router.shapes import items, mapping, text

DEEPEST_SKILL = 6


def read_config(host: Agent, scan: Scan) -> dict[str, object]:
    path = f"{host.config}/config.toml"
    try:
        return tomllib.loads(read_small_file(path)) if scan.watch(path) else {}
    except ValueError as error:
        scan.broken.append((path, f"cannot be read as TOML: {error}"))
        return {}


def folders_trusted(host: Agent) -> set[str]:
    projects = mapping(read_config(host, Scan()).get("projects"))
    return {folder for folder in projects if mapping(projects[folder]).get("trust_level") == "trusted"}


def discover(host: Agent, opens_files: bool) -> Scan:
    scan = Scan(names_from_frontmatter=opens_files)
    config = read_config(host, scan)
    for folder, origin in host.skill_folders():
        scan.add_tree(folder, origin, depth=DEEPEST_SKILL)
    for identifier, settings in sorted(mapping(config.get("plugins")).items()):
        name, _, marketplace = identifier.partition("@")
        versions = scan.children(f"{host.config}/plugins/cache/{marketplace}/{name}")
        if versions and mapping(settings).get("enabled") is not False:
            newest = max(versions, key=lambda version: version.stat(follow_symlinks=False).st_mtime)
            scan.add_tree(f"{newest.path}/skills", "plugin", f"{name}:", DEEPEST_SKILL)
    scan.entries.pop("sm", None)  # The router's own command.
    names_by_path = {os.path.realpath(entry.path): name for name, entry in scan.entries.items()}
    enabled = {
        text(rule.get("name"))
        or names_by_path.get(os.path.realpath(os.path.expanduser(text(rule.get("path")))), ""): rule.get("enabled")
        for rule in map(mapping, items(mapping(config.get("skills")).get("config")))
    }
    scan.switches = {
        "off": [name for name, is_on in enabled.items() if is_on is False],
        "manual": [
            name for name, entry in scan.entries.items() if opens_files and _is_explicit_only(scan, entry.path)
        ],
    }
    return scan


def _is_explicit_only(scan: Scan, skill: str) -> bool:
    path = f"{os.path.dirname(skill)}/agents/openai.yaml"
    if not os.path.exists(path):
        return False
    scan.watch(path)
    try:
        policy = mapping(read_mapping(read_small_file(path)).get("policy"))
    except ValueError:
        return False
    return text(policy.get("allow_implicit_invocation")).lower() == "false"
