"""Works out the file changes that install or uninstall the router, before any of them is made."""

import json
import os
import shlex
import site
import sys
from dataclasses import dataclass
from typing import Any

from router.catalog.scan import Scan
from router.errors import UserError
from router.home import write_atomically
from router.hosts.claude import flag
from router.hosts.claude.flag import COMMAND_MARK
from router.hosts.claude.places import Places
from router.launching import HOOK_MARK, LAUNCH, LAUNCHER

# Each event, and what it is limited to.
EVENTS = {"UserPromptSubmit": "", "SessionStart": "", "PostToolUse": "Skill", "ConfigChange": "skills"}
TIMEOUT_SECONDS = 5
COMMAND_FILE = b"""\
---
# Installed by skill-matcher; `sm init --uninstall` removes it.
name: sm
description: Pick the best skill for a task, or control skill routing (why, wrong, mute, teach, off)
argument-hint: "[DESCRIPTION | list | why | wrong | mute NAME | pause | teach | on | off]"
disable-model-invocation: true
---
Act on the `[skill-matcher]` note that comes with this message, and carry out this request:

$ARGUMENTS
"""
SKILL_COMMAND_FILE = b"""\
---
# Installed by skill-matcher; `sm init --uninstall` removes it.
name: skill
description: Call an installed skill by name, as written
argument-hint: "NAME [ARGUMENTS]"
disable-model-invocation: true
---
The `[skill-matcher]` note that comes with this message holds my turn. I typed: /skill $ARGUMENTS
"""


@dataclass
class Edit:
    path: str
    what: str
    content: bytes  # Empty to delete the file.

    def apply(self) -> None:
        if self.content or os.path.islink(self.path):
            write_atomically(self.path, self.content)
        else:
            os.remove(self.path)


@dataclass
class Target:
    settings: str
    command: str
    memory: str

    @property
    def skill_command(self) -> str:
        return os.path.join(os.path.dirname(self.command), "skill.md")

    @classmethod
    def of(cls, places: Places, project: bool) -> "Target":
        if project:
            config = f"{places.project}/.claude"
            return cls(f"{config}/settings.local.json", f"{config}/commands/sm.md", f"{places.project}/CLAUDE.md")
        return cls(*(f"{places.config}/{name}" for name in ("settings.json", "commands/sm.md", "CLAUDE.md")))


def hook_command() -> str:
    """A shell line, because only a shell can turn "script not found" (exit 2, which blocks) into a log line."""
    package_parent = os.path.dirname(os.path.dirname(LAUNCHER))
    installed = [*site.getsitepackages(), site.getusersitepackages()]
    folders = dict.fromkeys([package_parent, *(folder for folder in sys.path if folder in installed)])
    run = shlex.join([*LAUNCH, os.pathsep.join(folders), HOOK_MARK])
    complaint = '"$(date +%F\\ %T) the hook could not start (exit $?): reinstall skill-matcher and run sm init"'
    # Nothing is left to roll the log over, so this line replaces it.
    log = '"${SM_HOME:-$HOME/.skill-matcher}/hook.log"'
    return f"{{ {run} || echo {complaint} >{log}; }} 2>/dev/null || true"


def plan_install(target: Target, places: Places) -> list[Edit]:
    rival = os.path.join(os.path.dirname(os.path.dirname(target.command)), "skills", "sm", "SKILL.md")
    for path in (target.command, rival):
        if os.path.exists(path) and COMMAND_MARK not in flag.read(path):
            raise UserError(f"{path} already defines /sm. Rename it and run sm init again; nothing was changed.")
    hook = {"type": "command", "command": hook_command(), "timeout": TIMEOUT_SECONDS}
    return _changed(
        Edit(target.settings, "the hooks", _with_hook(target.settings, hook)),
        Edit(target.command, "the /sm command", COMMAND_FILE),
        *(
            []
            if "skill" in places.scan().entries
            else [Edit(target.skill_command, "the /skill command", SKILL_COMMAND_FILE)]
        ),
        Edit(
            target.memory, "the on/off block", flag.with_block(target.memory, flag.is_on_in(target.memory, places))
        ),
    )


def plan_uninstall(target: Target) -> list[Edit]:
    commands = {"the /sm command": target.command, "the /skill command": target.skill_command}
    return _changed(
        Edit(target.settings, "the hooks", _with_hook(target.settings, None)),
        *(Edit(path, what, b"") for what, path in commands.items() if COMMAND_MARK in flag.read(path)),
        Edit(target.memory, "the on/off block", flag.without_block(target.memory)),
    )


def registered_commands(path: str) -> list[str]:
    """The router's prompt hooks in one settings file."""
    groups = _read_settings(path).get("hooks", {}).get("UserPromptSubmit", [])
    return [hook["command"] for group in groups for hook in _hooks_of(group) if _is_ours(hook)]


def file_that_disables_hooks(places: Places) -> str:
    given = [(path, Scan().read_json(path).get("disableAllHooks")) for path in places.settings_files()]
    path, is_disabled = next((pair for pair in reversed(given) if pair[1] is not None), ("", False))
    return path if is_disabled else ""


def hook_warnings(places: Places) -> list[str]:
    """Why the host would not run even a registered hook."""
    path = file_that_disables_hooks(places)
    return [f"Warning: disableAllHooks is set in {path}, so Claude Code runs no hook."] if path else []


def _changed(*edits: Edit) -> list[Edit]:
    return [edit for edit in edits if edit.content != flag.read(edit.path)]


def _read_settings(path: str) -> dict[str, Any]:
    remedy = "Mend it and try again; nothing was changed."
    try:
        settings = json.loads(flag.read(path).strip() or b"{}")
        json.dumps(settings, allow_nan=False)  # What could not be written back as it was read is refused.
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid JSON: {error}. {remedy}") from error
    if not isinstance(settings, dict):
        raise UserError(f"{path} must hold a JSON object. {remedy}")
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event in EVENTS):
        raise UserError(f'"hooks" in {path} must map each event to a list. {remedy}')
    return settings


def _hooks_of(group: object) -> list[Any]:
    return group["hooks"] if isinstance(group, dict) and isinstance(group.get("hooks"), list) else []


def _is_ours(hook: object) -> bool:
    return isinstance(hook, dict) and f" {HOOK_MARK} " in str(hook.get("command"))


def _with_hook(path: str, hook: dict[str, Any] | None) -> bytes:
    """The settings with this hook as the router's only one, or with none."""
    settings = _read_settings(path)
    events = dict(settings.get("hooks", {}))
    for event, matcher in EVENTS.items():
        groups = events.get(event, [])
        ours = [found for group in groups for found in _hooks_of(group) if _is_ours(found)]
        if ours != ([hook] if hook else []):
            events[event] = [kept for group in groups for kept in _without_ours(group)]
            if hook:
                events[event].append({"matcher": matcher, "hooks": [hook]} if matcher else {"hooks": [hook]})
            elif not events[event]:
                del events[event]
    if events == settings.get("hooks", {}):
        return flag.read(path)
    settings["hooks"] = events
    if not events:
        del settings["hooks"]
    return (json.dumps(settings, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def _without_ours(group: Any) -> list[Any]:
    others = [hook for hook in _hooks_of(group) if not _is_ours(hook)]
    if others == _hooks_of(group):
        return [group]
    return [{**group, "hooks": others}] if others else []
