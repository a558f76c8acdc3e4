"""Reads and edits the router's entries in a host's JSON file of hooks, and leaves all else as it is."""

import json
import os
from typing import Any

from router.errors import UserError
from router.hosts.block import BOM, LARGEST_FILE, stays_in_project
from router.setup.edits import Edit, read_for_edit
from router.setup.host_setup import HostSetup
from router.setup.plugin import enabled_plugin
from router.setup.record import Original, Record
from router.storage.files import read_bounded
from router.storage.jsonc import Emptied, edited, inner_space, without_comments
from router.system.hook_entry import HOOK_MARK, line_of

_WHAT = "the hooks"
_NEW_FILE = "{}\n"


class BadHookFileError(UserError):
    def __init__(self, problem: str) -> None:
        super().__init__(f"{problem}. Mend it and try again; nothing was changed.")
        self.problem = problem


def is_ours(hook: object) -> bool:
    return isinstance(hook, dict) and f" {HOOK_MARK} " in line_of(hook)


def registered_commands(path: str, setup: HostSetup, event: str = "") -> list[str]:
    """The router's hooks in one file, for the prompt or for another event."""
    groups = _read(path, setup).get("hooks", {}).get(event or setup.host.prompt_event, [])
    return [line_of(hook) for hook in _ours_in(groups)]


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


def write_hook(path: str, setup: HostSetup, hook: dict[str, Any]) -> Edit:
    """Makes this hook the router's only one for each event."""
    content = read_for_edit(path)
    settings = _read(path, setup)
    bom, text = _decoded(path, content or b"")
    if bom and not setup.reads_bom:
        raise BadHookFileError(f"{path} opens with a byte order mark, with which {setup.host.title} cannot read it")
    original = None if _holds_ours(settings, setup) else _original(content is not None, text, settings, setup)
    events = settings.setdefault("hooks", {})
    for event, matcher in setup.events:
        groups = events.get(event, [])
        if len(_ours_in(groups)) == 1:  # In place: Codex ties its trust in every hook to that hook's position.
            events[event] = [_with_ours_replaced(group, hook) for group in groups]
        else:
            group = {"matcher": matcher, "hooks": [hook]} if matcher else {"hooks": [hook]}
            events[event] = [*_without_ours(groups, setup.trusts_by_position), group]
    text = edited(text if text.strip() else _NEW_FILE, settings)
    return Edit(path, _WHAT, bom + text.encode(errors="backslashreplace"), original=original)


def remove_hook(path: str, setup: HostSetup, record: Record) -> Edit:
    content = read_for_edit(path)
    settings = _read(path, setup)
    if not content or not _holds_ours(settings, setup):
        return Edit(path, _WHAT, content, is_removal=True)
    bom, text = _decoded(path, content)
    original = record.original_of(path)
    events = settings["hooks"]
    for event, _ in setup.events:
        if _ours_in(events.get(event, [])):
            events[event] = _without_ours(events[event], setup.trusts_by_position)
            _restore_if_empty(events, event, original.containers.get(f"hooks/{event}"))
    _restore_if_empty(settings, "hooks", original.containers.get("hooks"))
    text = edited(text, settings or Emptied({}, original.containers.get("", "")))
    if text.strip() == "{}" and not original.existed:
        return Edit(path, _WHAT, None, is_removal=True)
    if text.strip() == "{}" and original.blank_text is not None:
        text = original.blank_text
    return Edit(path, _WHAT, bom + text.encode(), is_removal=True)


def _original(existed: bool, text: str, settings: dict[str, Any], setup: HostSetup) -> Original:
    if not text.strip():
        return Original(existed, blank_text=text)
    places: list[list[str]] = [[]]
    if "hooks" in settings:
        places.append(["hooks"])
        places += [["hooks", event] for event, _ in setup.events if event in settings["hooks"]]
    return Original(existed, containers={"/".join(keys): inner_space(text, keys) for keys in places})


def _restore_if_empty(parent: dict[str, Any], key: str, space: str | None) -> None:
    """`space` is None if the key was not there before we added it."""
    if parent[key]:
        return
    if space is None:
        del parent[key]
    else:
        parent[key] = Emptied(parent[key], space)


def _leaves_project(path: str, setup: HostSetup) -> bool:
    if path == setup.hook_file(False):
        return False
    folder = os.path.dirname(os.path.dirname(path))
    is_projects = folder in (*setup.host.project_folders, setup.host.repository)
    return is_projects and not stays_in_project(setup.host, folder, path)


def _decoded(path: str, content: bytes) -> tuple[bytes, str]:
    """Any byte order mark, and the text. Only UTF-8 is edited, since not every host reads anything else."""
    if not json.detect_encoding(content).startswith("utf-8"):
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8 and try again; nothing was changed.")
    return BOM if content.startswith(BOM) else b"", content.decode("utf-8-sig")


def _read(path: str, setup: HostSetup) -> dict[str, Any]:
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


def _hooks_of(group: object) -> list[Any]:
    return group["hooks"] if isinstance(group, dict) and isinstance(group.get("hooks"), list) else []


def _ours_in(groups: list[Any]) -> list[Any]:
    return [hook for group in groups for hook in _hooks_of(group) if is_ours(hook)]


def _holds_ours(settings: dict[str, Any], setup: HostSetup) -> bool:
    return any(_ours_in(settings.get("hooks", {}).get(event, [])) for event, _ in setup.events)


def _with_ours_replaced(group: Any, hook: dict[str, Any]) -> Any:
    hooks = [hook if is_ours(other) else other for other in _hooks_of(group)]
    return {**group, "hooks": hooks} if hooks else group


def _without_ours(groups: list[Any], keeps_positions: bool) -> list[Any]:
    kept: list[Any] = []
    for group in reversed(groups):
        others = [hook for hook in _hooks_of(group) if not is_ours(hook)]
        if others == _hooks_of(group):
            kept.append(group)
        elif others or (keeps_positions and kept):  # An empty group holds the place of those after it.
            kept.append({**group, "hooks": others})
    return kept[::-1]
