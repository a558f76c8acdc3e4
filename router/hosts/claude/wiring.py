"""How the router is registered with Claude Code."""

from collections.abc import Iterator

from router.catalog.scan import Scan
from router.health.finding import Finding
from router.hosts.claude.places import Claude
from router.hosts.own_files import MARK, SKILL_DESCRIPTION, SM_DESCRIPTION
from router.hosts.wiring import Wiring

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


class ClaudeWiring(Wiring):
    host: Claude
    events = (("UserPromptSubmit", ""), ("SessionStart", ""), ("PostToolUse", "Skill"), ("ConfigChange", "skills"))
    next_step = "Start Claude Code and type a task; /sm shows the controls."

    def hook_file(self, in_project: bool) -> str:
        return f"{self.folder(in_project)}/{'settings.local.json' if in_project else 'settings.json'}"

    def hook_files(self) -> list[str]:
        return self.host.settings_files()

    def own_files(self, in_project: bool) -> dict[str, tuple[str, str]]:
        commands = f"{self.folder(in_project)}/commands"
        # The host would read commands/skill.md as SKILL.md, and take the whole folder for one skill.
        return {
            f"{commands}/sm.md": ("the /sm command", SM_COMMAND),
            f"{commands}/skill/SKILL.md": ("the /skill command", SKILL_COMMAND),
        }

    def rivals(self, in_project: bool) -> list[str]:
        return [f"{self.skills_folder(in_project)}/sm/SKILL.md"]

    def obstacles(self) -> Iterator[Finding]:
        given = [(path, Scan().read_json(path).get("disableAllHooks")) for path in self.hook_files()]
        path, is_disabled = next((pair for pair in reversed(given) if pair[1] is not None), ("", False))
        if is_disabled:
            yield Finding("hook", path, "disableAllHooks is set, so no hook runs", "Remove that setting.", True)
