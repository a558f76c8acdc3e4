"""Finds skills as Claude Code does: the same folders, names and precedence."""

import os

from router.catalog.problems import problem
from router.catalog.walk import Owner, Walk
from router.hosts.claude import Claude
from router.hosts.claude.marketplaces import available_plugins
from router.hosts.claude.plugins import add_folder_plugins, add_installed_plugins
from router.hosts.claude.settings import Settings, read_settings, switches_of
from router.hosts.discovery import owner_of
from router.hosts.own_files import drop_own_entries
from router.storage.json_values import mapping, path_in

__all__ = ["available_plugins", "discover"]

# The host keeps this name, in any skills folder, for the skills of a claude.ai account.
SYNCED = "synced"
SYNCED_PREFIX = "anthropic-skills:"


def discover(host: Claude) -> Walk:
    walk = Walk()
    settings = read_settings(walk, host)
    _add_folders(walk, host, settings)
    add_installed_plugins(walk, host, settings.merged("enabledPlugins"))
    if not settings.allows_only_plugins:
        add_folder_plugins(walk, host, settings.merged("enabledPlugins"))
    if settings.syncs_skills:
        _add_synced(walk, host)
    drop_own_entries(walk.entries)
    walk.switches = switches_of(settings, list(walk.entries), host.has_no_bundled_skills)
    return walk


def _add_folders(walk: Walk, host: Claude, settings: Settings) -> None:
    """A skill beats a command. Of two skills, the administrator's wins, then the user's, then the nearest."""
    for kind in ("skills", "commands"):
        if host.main_config:
            walk.watch(f"{host.checkout}/.claude/{kind}")  # Its coming ends the main checkout's say.
        folders = host.skill_folders(kind)
        if settings.allows_only_plugins:
            _report_blocked(walk, [folder for folder, _ in folders])
            folders = []
        if walk.watch(host.managed_folder):
            folders.insert(0, (f"{host.managed_folder}/.claude/{kind}", "user"))
        for folder, origin in folders:
            if kind == "skills":
                walk.add_skills(folder, owner_of(host, folder, origin), reserved=SYNCED)
                _report_reserved(walk, f"{folder}/{SYNCED}")
            else:
                walk.add_commands(folder, owner_of(host, folder, origin))


def _report_blocked(walk: Walk, folders: list[str]) -> None:
    for folder in folders:
        if walk.children(folder):
            walk.report(folder, problem("only-plugins-allowed"))


def _report_reserved(walk: Walk, folder: str) -> None:
    if os.path.isfile(f"{folder}/SKILL.md"):
        walk.report(folder, problem("reserved-name"))


def _add_synced(walk: Walk, host: Claude) -> None:
    """Each account that has signed in leaves a folder, and only the present one's loads."""
    root = f"{host.config}/skills/{SYNCED}"
    if not os.path.isdir(root):
        return
    walk.watch(root)
    # The record is not watched, since the host rewrites it all the time.
    account = mapping(host.read_record().get("oauthAccount"))
    folder = f"{root}/{path_in(account.get('organizationUuid'))}_{path_in(account.get('accountUuid'))}"
    walk.add_skills(folder, Owner("user", prefix=SYNCED_PREFIX))
