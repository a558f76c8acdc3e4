"""How the router is registered with Codex."""

import hashlib
import json
import os
import shlex
from collections.abc import Iterator

from router.catalog.scan import Scan, path_in
from router.health.finding import Finding
from router.hosts.codex.discovery import read_config
from router.hosts.hook_file import is_ours
from router.hosts.own_files import MARK, SM_DESCRIPTION
from router.hosts.wiring import TIMEOUT_SECONDS, Wiring
from router.shapes import items, mapping

# Without a skill of this name, the picker completes a typed $sm to some other skill.
SKILL = f"""\
---
# {MARK}; `sm init --host codex --uninstall` removes it.
name: sm
description: {SM_DESCRIPTION}
---
Act on the `[skill-matcher]` note that comes with this message, and carry out the request that follows $sm.
"""
POLICY = f"# {MARK}\npolicy:\n  allow_implicit_invocation: false\n"
# Each event, as config.toml spells it.
_EVENT_KEYS = {"UserPromptSubmit": "user_prompt_submit", "SessionStart": "session_start"}


class CodexWiring(Wiring):
    events = tuple((event, "") for event in _EVENT_KEYS)
    trusts_by_position = True
    next_step = "Start Codex, and trust the hooks when it asks you to review them. $sm shows the controls."

    def hook_file(self, in_project: bool) -> str:
        return f"{self.folder(in_project)}/hooks.json"

    def hook_files(self) -> list[str]:
        above = (f"{folder}/.codex/hooks.json" for folder in self.host.project_folders)
        return list(dict.fromkeys([*super().hook_files(), *above]))

    def hook(self, command: str) -> dict[str, object]:
        # Codex runs it with the account's login shell, which may be fish.
        return {"type": "command", "command": shlex.join(["/bin/sh", "-c", command]), "timeout": TIMEOUT_SECONDS}

    def own_files(self, in_project: bool) -> dict[str, tuple[str, str]]:
        folder = f"{self.skills_folder(in_project)}/sm"
        return {
            f"{folder}/SKILL.md": ("the $sm command", SKILL),
            f"{folder}/agents/openai.yaml": ("its policy", POLICY),
        }

    def rivals(self, in_project: bool) -> list[str]:
        return [f"{self.host.folder_for_new_skills(in_project)}/sm/SKILL.md"]

    def obstacles(self) -> Iterator[Finding]:
        config = read_config(self.host, Scan())
        if mapping(config.get("features")).get("hooks") is False:
            problem = "features.hooks is false, so no hook runs"
            yield Finding("hook", f"{self.host.config}/config.toml", problem, "Remove that setting.", is_error=True)
        for path in self.hook_files():
            content = Scan().read_json(path)
            if any(_our_hooks(content)) and (unknown := sorted(content.keys() - {"hooks", "description"})):
                problem = f"Codex ignores the whole file for its key {unknown[0]}"
                yield Finding("hook", path, problem, "Remove that key.", is_error=True)

    def pending(self) -> Iterator[Finding]:
        """The review is Codex's own safeguard, so it is checked here and never answered for the user."""
        states = mapping(mapping(read_config(self.host, Scan()).get("hooks")).get("state"))
        by_place = {_resolved(key): mapping(state) for key, state in states.items() if path_in(key)}
        trusted = set(map(os.path.realpath, self.host.folders_trusted()))
        for path in self.hook_files():
            hooks = _our_hooks(Scan().read_json(path))
            found = [(by_place.get(_resolved(f"{path}:{place}"), {}), digest) for place, digest in hooks]
            owners = map(os.path.realpath, (os.path.dirname(os.path.dirname(path)), self.host.root))
            if found and path != self.hook_file(False) and trusted.isdisjoint(owners):
                problem, remedy = "Codex does not trust this project", "Start it here, and trust the folder."
            elif any(state.get("trusted_hash") != digest for state, digest in found):
                problem, remedy = "the hook waits for your review", "Start Codex, type /hooks, and trust it."
            elif any(state.get("enabled") is False for state, _ in found):
                problem, remedy = "the hook is switched off in Codex", "Start Codex, type /hooks, and enable it."
            else:
                continue
            yield Finding("hook", path, f"{problem}, so routing does not work", remedy, is_error=True)


def _our_hooks(content: dict[str, object]) -> Iterator[tuple[str, str]]:
    """The place and the hash under which Codex records its trust in each."""
    for event, key in _EVENT_KEYS.items():
        for group_at, group in enumerate(items(mapping(content.get("hooks")).get(event))):
            for hook_at, hook in enumerate(map(mapping, items(mapping(group).get("hooks")))):
                if is_ours(hook):
                    entry = {"event_name": key, "hooks": [{"async": False, **hook}]}
                    canonical = json.dumps(entry, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
                    digest = hashlib.sha256(canonical.encode(errors="replace")).hexdigest()
                    yield f"{key}:{group_at}:{hook_at}", f"sha256:{digest}"


def _resolved(key: str) -> str:
    """Codex may have reached the file's folder through other links than this process has."""
    return os.path.join(os.path.realpath(os.path.dirname(key)), os.path.basename(key))
