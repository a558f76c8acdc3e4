"""How the router is registered with Codex."""

import hashlib
import json
import shlex
from collections.abc import Iterator

from router.catalog.scan import Scan
from router.health.finding import Finding
from router.hosts.codex.discovery import read_config
from router.hosts.wiring import MARK, TIMEOUT_SECONDS, Wiring
from router.launching import HOOK_MARK
from router.shapes import items, mapping, text

# Without a skill of this name, the picker completes a typed $sm to some other skill.
SKILL = f"""\
---
# {MARK}; `sm init --host codex --uninstall` removes it.
name: sm
description: Pick the best skill for a task, or control skill routing (list, why, wrong, mute, teach, off)
---
Act on the `[skill-matcher]` note that comes with this message, and carry out the request that follows $sm.
"""
POLICY = f"# {MARK}\npolicy:\n  allow_implicit_invocation: false\n"


class CodexWiring(Wiring):
    events = (("UserPromptSubmit", ""), ("SessionStart", ""))
    next_step = "Start Codex, and trust the hooks when it asks you to review them. $sm shows the controls."

    def hook_file(self, in_project: bool) -> str:
        return f"{self.host.project}/.codex/hooks.json" if in_project else f"{self.host.config}/hooks.json"

    def hook(self, command: str) -> dict[str, object]:
        # Codex runs it with the account's login shell, which may be fish.
        return {"type": "command", "command": shlex.join(["/bin/sh", "-c", command]), "timeout": TIMEOUT_SECONDS}

    def own_files(self, in_project: bool) -> dict[str, tuple[str, str]]:
        folder = f"{self.skills_folder(in_project)}/sm"
        return {
            f"{folder}/SKILL.md": ("the $sm command", SKILL),
            f"{folder}/agents/openai.yaml": ("its policy", POLICY),
        }

    def obstacles(self) -> Iterator[Finding]:
        config = read_config(self.host, Scan())
        if mapping(config.get("features")).get("hooks") is False:
            problem = "features.hooks is false, so no hook runs"
            yield Finding("hook", f"{self.host.config}/config.toml", problem, "Remove that setting.", is_error=True)

    def pending(self) -> Iterator[Finding]:
        """The review is Codex's own safeguard, so it is checked here and never answered for the user."""
        state = mapping(mapping(read_config(self.host, Scan()).get("hooks")).get("state"))
        trusted = {
            text(facts.get("trusted_hash"))
            for facts in map(mapping, state.values())
            if facts.get("enabled") is not False
        }
        for path in self.hook_files():
            groups = items(mapping(Scan().read_json(path).get("hooks")).get("UserPromptSubmit"))
            for hook in (mapping(hook) for group in groups for hook in items(mapping(group).get("hooks"))):
                entry = {"event_name": "user_prompt_submit", "hooks": [{"async": False, **hook}]}
                canonical = json.dumps(entry, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
                digest = f"sha256:{hashlib.sha256(canonical.encode(errors='replace')).hexdigest()}"
                if HOOK_MARK in text(hook.get("command")) and digest not in trusted:
                    remedy = "Start Codex, type /hooks, and trust it."
                    yield Finding("hook", path, "the hook waits for your review, and does not run", remedy, True)
