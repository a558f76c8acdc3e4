"""Reads and edits the router's entries in a host's JSON file of hooks, and leaves all else as it is."""

import json
from typing import Any

from router.errors import UserError
from router.setup.host_setup import HostSetup
from router.storage.files import read_or_empty
from router.storage.jsonc import edited, without_comments
from router.system.processes import HOOK_MARK

_REMEDY = "Mend it and try again; nothing was changed."


def registered_commands(path: str, setup: HostSetup, event: str = "") -> list[str]:
    """The router's hooks in one file, for the prompt or for another event."""
    groups = _read(path, setup).get("hooks", {}).get(event or setup.host.prompt_event, [])
    return [hook["command"] for group in groups for hook in _hooks_of(group) if is_ours(hook)]


def registrations(setup: HostSetup) -> tuple[list[tuple[str, str]], dict[str, str]]:
    """The router's prompt hooks here, each after its file; and by file, why any could not be read."""
    hooks, unreadable = [], {}
    for path in setup.hook_files():
        try:
            hooks += [(path, command) for command in registered_commands(path, setup)]
        except (UserError, OSError) as error:
            unreadable[path] = str(error).removesuffix(f". {_REMEDY}")
    return hooks, unreadable


def is_set_up(setup: HostSetup) -> bool:
    return bool(registrations(setup)[0])


def with_hook(path: str, setup: HostSetup, hook: dict[str, Any] | None) -> bytes:
    """The file with this hook as the router's only one, or with none. Empty if nothing else is left in it."""
    settings, before = _read(path, setup), read_or_empty(path)
    events = dict(settings.get("hooks", {}))
    for event, matcher in setup.events:
        groups = events.get(event, [])
        ours = [found for group in groups for found in _hooks_of(group) if is_ours(found)]
        if hook and len(ours) == 1:  # In place: Codex ties its trust in every hook to that hook's position.
            events[event] = [_with_ours_replaced(group, hook) for group in groups]
        elif hook or ours:
            events[event] = _without_ours(groups, setup.trusts_by_position)
            if hook:
                events[event].append({"matcher": matcher, "hooks": [hook]} if matcher else {"hooks": [hook]})
            elif not events[event]:
                del events[event]
    if events == settings.get("hooks", {}):
        return before
    settings["hooks"] = events
    if not events:
        del settings["hooks"]
    content = edited(_decoded(before) if _decoded(before).strip() else "{}\n", settings)
    return b"" if content.strip() == "{}" else content.encode(errors="backslashreplace")


def _decoded(content: bytes) -> str:
    """Without any byte order mark, which Gemini CLI refuses."""
    return content.decode(json.detect_encoding(content))


def _read(path: str, setup: HostSetup) -> dict[str, Any]:
    try:
        content = _decoded(read_or_empty(path))
        settings = json.loads(
            (without_comments(content) if setup.has_comments else content) if content.strip() else "{}"
        )
        json.dumps(settings, allow_nan=False)  # What could not be written back as it was read is refused.
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid JSON: {error}. {_REMEDY}") from error
    if not isinstance(settings, dict):
        raise UserError(f"{path} must hold a JSON object. {_REMEDY}")
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event, _ in setup.events):
        raise UserError(f'"hooks" in {path} must map each event to a list. {_REMEDY}')
    return settings


def _hooks_of(group: object) -> list[Any]:
    return group["hooks"] if isinstance(group, dict) and isinstance(group.get("hooks"), list) else []


def is_ours(hook: object) -> bool:
    return isinstance(hook, dict) and f" {HOOK_MARK} " in str(hook.get("command"))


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
