"""How the router is registered with Claude Code."""

from router.hosts.claude import Claude
from router.hosts.own_files import MARK, SKILL_DESCRIPTION, SM_DESCRIPTION
from router.setup.host_setup import TIMEOUT_SECONDS, HostSetup
from router.system.hook_entry import for_claude

SM_COMMAND = f"""\
---
# {MARK}; `sm init --uninstall` removes it.
name: sm
description: {SM_DESCRIPTION}
argument-hint: "[DESCRIPTION | list | why | wrong | mute NAME | pause | teach | on | off]"
disable-model-invocation: true
---
Act on the `[skill-matcher]` note that comes with this message, and carry out this request:

$ARGUMENTS
"""
SKILL_COMMAND = f"""\
---
# {MARK}; `sm init --uninstall` removes it.
name: skill
description: {SKILL_DESCRIPTION}
argument-hint: "NAME [ARGUMENTS]"
disable-model-invocation: true
---
The `[skill-matcher]` note that comes with this message holds my turn. I typed: /skill $ARGUMENTS
"""


class ClaudeSetup(HostSetup):
    host: Claude
    events = (("UserPromptSubmit", ""), ("SessionStart", ""), ("PostToolUse", "Skill"), ("ConfigChange", "skills"))
    reads_bom = True
    next_step = "Start Claude Code and type a task; /sm shows the controls."

    def hook_file(self, in_project: bool) -> str:
        return f"{self.folder(in_project)}/{'settings.local.json' if in_project else 'settings.json'}"

    def hook_files(self) -> list[str]:
        return self.host.settings_files()

    def hook(self, command: str) -> dict[str, object]:
        return {"type": "command", **for_claude(command), "timeout": TIMEOUT_SECONDS}

    def own_files(self, in_project: bool) -> dict[str, tuple[str, str]]:
        commands = f"{self.folder(in_project)}/commands"
        # The host would read commands/skill.md as SKILL.md, and take the whole folder for one skill.
        return {
            f"{commands}/sm.md": ("the /sm command", SM_COMMAND),
            f"{commands}/skill/SKILL.md": ("the /skill command", SKILL_COMMAND),
        }

    def rivals(self, in_project: bool) -> list[str]:
        return [f"{self.skills_folder(in_project)}/sm/SKILL.md"]
