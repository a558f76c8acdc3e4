"""Adds and removes the router's entries in a host's JSON file of hooks, and leaves all else as it is."""

import json
from typing import Any

from router.errors import UserError
from router.hosts.block import BOM
from router.setup.edits import Edit, read_for_edit
from router.setup.hook_file import BadHookFileError, hooks_of, is_ours, ours_in, read_hook_file
from router.setup.host_setup import HostSetup
from router.setup.record import Original, Record
from router.storage.jsonc import Emptied, edited, inner_space

_WHAT = "the hooks"
_NEW_FILE = "{}\n"


def write_hook(path: str, setup: HostSetup, hook: dict[str, Any]) -> Edit:
    """Makes this hook the router's only one for each event."""
    content = read_for_edit(path)
    settings = read_hook_file(path, setup)
    bom, text = _decoded(path, content or b"")
    if bom and not setup.reads_bom:
        raise BadHookFileError(f"{path} opens with a byte order mark, with which {setup.host.title} cannot read it")
    original = None if _holds_ours(settings, setup) else _original(content is not None, text, settings, setup)
    events = settings.setdefault("hooks", {})
    for event, matcher in setup.events:
        groups = events.get(event, [])
        if len(ours_in(groups)) == 1:  # In place: Codex ties its trust in every hook to that hook's position.
            events[event] = [_with_ours_replaced(group, hook) for group in groups]
        else:
            group = {"matcher": matcher, "hooks": [hook]} if matcher else {"hooks": [hook]}
            events[event] = [*_without_ours(groups, setup.trusts_by_position), group]
    text = edited(text if text.strip() else _NEW_FILE, settings)
    return Edit(path, _WHAT, bom + text.encode(errors="backslashreplace"), original=original)


def remove_hook(path: str, setup: HostSetup, record: Record) -> Edit:
    content = read_for_edit(path)
    settings = read_hook_file(path, setup)
    if not content or not _holds_ours(settings, setup):
        return Edit(path, _WHAT, content, is_removal=True)
    bom, text = _decoded(path, content)
    original = record.original_of(path)
    events = settings["hooks"]
    for event, _ in setup.events:
        if ours_in(events.get(event, [])):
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


def _decoded(path: str, content: bytes) -> tuple[bytes, str]:
    """Any byte order mark, and the text. Only UTF-8 is edited, since not every host reads anything else."""
    if not json.detect_encoding(content).startswith("utf-8"):
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8 and try again; nothing was changed.")
    return BOM if content.startswith(BOM) else b"", content.decode("utf-8-sig")


def _holds_ours(settings: dict[str, Any], setup: HostSetup) -> bool:
    return any(ours_in(settings.get("hooks", {}).get(event, [])) for event, _ in setup.events)


def _with_ours_replaced(group: Any, hook: dict[str, Any]) -> Any:
    hooks = [hook if is_ours(other) else other for other in hooks_of(group)]
    return {**group, "hooks": hooks} if hooks else group


def _without_ours(groups: list[Any], keeps_positions: bool) -> list[Any]:
    kept: list[Any] = []
    for group in reversed(groups):
        others = [hook for hook in hooks_of(group) if not is_ours(hook)]
        if others == hooks_of(group):
            kept.append(group)
        elif others or (keeps_positions and kept):  # An empty group holds the place of those after it.
            kept.append({**group, "hooks": others})
    return kept[::-1]
