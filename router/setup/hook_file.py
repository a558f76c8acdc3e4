"""Finds the router's entries in a host's JSON file of hooks. hook_edits.py changes them."""

import json
import os
from typing import Any

from router.errors import UserError
from router.hosts.block import LARGEST_FILE, stays_in_project
from router.setup.host_setup import HostSetup
from router.setup.plugin import enabled_plugin
from router.storage.files import read_bounded
from router.storage.jsonc import without_comments
from router.system.hook_entry import HOOK_MARK, line_of


class BadHookFileError(UserError):
    def __init__(self, problem: str) -> None:
        super().__init__(f"{problem}. Mend it and try again; nothing was changed.")
        self.problem = problem


def is_ours(hook: object) -> bool:
    return isinstance(hook, dict) and f" {HOOK_MARK} " in line_of(hook)


def registered_commands(path: str, setup: HostSetup, event: str = "") -> list[str]:
    """The router's hooks in one file, for the prompt or for another event."""
    groups = read_hook_file(path, setup).get("hooks", {}).get(event or setup.host.prompt_event, [])
    return [line_of(hook) for hook in ours_in(groups)]


def registrations(setup: HostSetup) -> tuple[list[tuple[str, str]], dict[str, str]]:
    """The router's prompt hooks here, each after its file; and by file, why any could not be read."""
    hooks = []
    unreadable = {}
    for path in setup.hook_files():
        if _leaves_project(path, setup):
            continue
        try:
            hooks += [(path, command) for command in registered_commands(path, setup)]
        except BadHookFileError as error:
            unreadable[path] = error.problem
    return hooks, unreadable


def is_set_up(setup: HostSetup) -> bool:
    return bool(registrations(setup)[0] or enabled_plugin(setup.host))


def _leaves_project(path: str, setup: HostSetup) -> bool:
    if path == setup.hook_file(False):
        return False
    folder = os.path.dirname(os.path.dirname(path))
    is_projects = folder in (*setup.host.project_folders, setup.host.repository)
    return is_projects and not stays_in_project(setup.host, folder, path)


def read_hook_file(path: str, setup: HostSetup) -> dict[str, Any]:
    try:
        content = read_bounded(path, LARGEST_FILE)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise BadHookFileError(f"{path} cannot be read: {error.strerror}") from error
    except ValueError as error:
        raise BadHookFileError(f"{path} cannot be read: {error}") from error
    settings = _parsed(path, content, setup.has_comments)
    if not isinstance(settings, dict):
        raise BadHookFileError(f"{path} must hold a JSON object")
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event, _ in setup.events):
        raise BadHookFileError(f'"hooks" in {path} must map each event to a list')
    return settings


def _parsed(path: str, content: bytes, has_comments: bool) -> object:
    try:
        text = content.decode(json.detect_encoding(content))
        if not text.strip():
            return {}
        settings = json.loads(without_comments(text) if has_comments else text)
        json.dumps(settings, allow_nan=False)  # What could not be written back as it was read is refused.
    except (ValueError, RecursionError) as error:
        raise BadHookFileError(f"{path} is not valid JSON: {error}") from error
    return settings


def hooks_of(group: object) -> list[Any]:
    return group["hooks"] if isinstance(group, dict) and isinstance(group.get("hooks"), list) else []


def ours_in(groups: list[Any]) -> list[Any]:
    return [hook for group in groups for hook in hooks_of(group) if is_ours(hook)]
