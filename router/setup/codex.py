"""How the router is registered with Codex."""

from router.hosts.own_files import MARK, SM_DESCRIPTION
from router.setup.host_setup import TIMEOUT_SECONDS, HostSetup
from router.system.hook_entry import for_codex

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
EVENT_KEYS = {"UserPromptSubmit": "user_prompt_submit", "SessionStart": "session_start"}


class CodexSetup(HostSetup):
    events = tuple((event, "") for event in EVENT_KEYS)
    trusts_by_position = True
    next_step = "Start Codex, and trust the hooks when it asks you to review them. $sm shows the controls."

    def hook_file(self, in_project: bool) -> str:
        return f"{self.folder(in_project)}/hooks.json"

    def hook_files(self) -> list[str]:
        above = (f"{folder}/.codex/hooks.json" for folder in self.host.project_folders)
        return list(dict.fromkeys([*super().hook_files(), *above]))

    def hook(self, command: str) -> dict[str, object]:
        return {"type": "command", "command": for_codex(command), "timeout": TIMEOUT_SECONDS}

    def own_files(self, in_project: bool) -> dict[str, tuple[str, str]]:
        folder = f"{self.skills_folder(in_project)}/sm"
        return {
            f"{folder}/SKILL.md": ("the $sm command", SKILL),
            f"{folder}/agents/openai.yaml": ("its policy", POLICY),
        }

    def rivals(self, in_project: bool) -> list[str]:
        return [f"{self.host.folder_for_new_skills(in_project)}/sm/SKILL.md"]
