"""Reads and edits the router's entries in a host's JSON file of hooks, and leaves all else as it is."""

import json
from typing import Any

from router.errors import UserError
from router.hosts import flag
from router.hosts.wiring import Wiring
from router.jsonc import without_comments
from router.launching import HOOK_MARK

_REMEDY = "Mend it and try again; nothing was changed."


def registered_commands(path: str, wiring: Wiring) -> list[str]:
    """The router's prompt hooks in one file."""
    groups = _read(path, wiring).get("hooks", {}).get(wiring.host.prompt_event, [])
    return [hook["command"] for group in groups for hook in _hooks_of(group) if _is_ours(hook)]


def with_hook(path: str, wiring: Wiring, hook: dict[str, Any] | None) -> bytes:
    """The file with this hook as the router's only one, or with none. Empty if nothing else is left in it."""
    settings, before = _read(path, wiring), flag.read(path)
    events = dict(settings.get("hooks", {}))
    for event, matcher in wiring.events:
        groups = events.get(event, [])
        ours = [found for group in groups for found in _hooks_of(group) if _is_ours(found)]
        if hook and len(ours) == 1:  # In place: Codex ties its trust in every hook to that hook's position.
            events[event] = [_with_ours_replaced(group, hook) for group in groups]
        elif hook or ours:
            events[event] = [kept for group in groups for kept in _without_ours(group)]
            if hook:
                events[event].append({"matcher": matcher, "hooks": [hook]} if matcher else {"hooks": [hook]})
            elif not events[event]:
                del events[event]
    if events == settings.get("hooks", {}):
        return before
    if wiring.has_comments and without_comments(text := before.decode("utf-8-sig", "replace")) != text:
        return _spliced(path, before, events)
    settings["hooks"] = events
    if not events:
        del settings["hooks"]
    return _encoded(json.dumps(settings, indent=2, ensure_ascii=False) + "\n") if settings else b""


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _read(path: str, wiring: Wiring) -> dict[str, Any]:
    try:
        content = flag.read(path).strip() or b"{}"
        settings = json.loads(without_comments(content.decode("utf-8-sig")) if wiring.has_comments else content)
        json.dumps(settings, allow_nan=False)  # What could not be written back as it was read is refused.
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid JSON: {error}. {_REMEDY}") from error
    if not isinstance(settings, dict):
        raise UserError(f"{path} must hold a JSON object. {_REMEDY}")
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event, _ in wiring.events):
        raise UserError(f'"hooks" in {path} must map each event to a list. {_REMEDY}')
    return settings


def _spliced(path: str, content: bytes, events: dict[str, Any]) -> bytes:
    """Rewrites only the value of "hooks", so that the comments around it stay."""
    text = content.decode("utf-8-sig")
    plain, decoder = without_comments(text), json.JSONDecoder()
    newline = "\r\n" if "\r\n" in text else "\n"
    value = json.dumps(events, indent=2, ensure_ascii=False).replace("\n", f"{newline}  ")
    at = opening = plain.index("{") + 1

    def next_value(after: int) -> int:
        return after + len(plain[after:]) - len(plain[after:].lstrip(" \t\r\n:,"))

    while plain[key_at := next_value(at)] != "}":
        key, at = decoder.raw_decode(plain, key_at)
        at = decoder.raw_decode(plain, start := next_value(at))[1]
        if key != "hooks":
            continue
        if plain[start:at] != text[start:at]:
            raise UserError(
                f'{path} has comments inside "hooks", which would be lost. Move them out; nothing was changed.'
            )
        if not events and text[opening:key_at] == f"{newline}  ":  # Where it was put in.
            return _encoded(text[:opening] + text[at:].removeprefix(","))
        return _encoded(text[:start] + value + text[at:])
    return _encoded(f'{text[:opening]}{newline}  "hooks": {value}{"," * (at > opening)}{text[opening:]}')


def _hooks_of(group: object) -> list[Any]:
    return group["hooks"] if isinstance(group, dict) and isinstance(group.get("hooks"), list) else []


def _is_ours(hook: object) -> bool:
    return isinstance(hook, dict) and f" {HOOK_MARK} " in str(hook.get("command"))


def _with_ours_replaced(group: Any, hook: dict[str, Any]) -> Any:
    hooks = [hook if _is_ours(other) else other for other in _hooks_of(group)]
    return {**group, "hooks": hooks} if hooks else group


def _without_ours(group: Any) -> list[Any]:
    others = [hook for hook in _hooks_of(group) if not _is_ours(hook)]
    if others == _hooks_of(group):
        return [group]
    return [{**group, "hooks": others}] if others else []
