"""How the router is registered with Gemini CLI."""

from router.hosts.own_files import MARK, SKILL_DESCRIPTION, SM_DESCRIPTION
from router.setup.host_setup import TIMEOUT_SECONDS, HostSetup
from router.system.hook_entry import for_gemini

HOOK_NAME = "skill-matcher"
# Without these files, Enter completes a bare /sm to /compress, and /skill to /skills.
COMMAND = """\
# {mark}; `sm init --host gemini --uninstall` removes it.
description = "{description}"
prompt = "/{name} {{{{args}}}}"
"""
DESCRIPTIONS = {"sm": SM_DESCRIPTION, "skill": SKILL_DESCRIPTION}


class GeminiSetup(HostSetup):
    events = (("BeforeAgent", ""), ("SessionStart", ""), ("AfterTool", "activate_skill"))
    has_comments = True
    next_step = "Start Gemini CLI in a folder that it trusts, and type a task; /sm shows the controls."

    def hook_file(self, in_project: bool) -> str:
        return f"{self.folder(in_project)}/settings.json"

    def hook(self, command: str) -> dict[str, object]:
        return {
            "type": "command",
            "name": HOOK_NAME,
            "command": for_gemini(command),
            "timeout": TIMEOUT_SECONDS * 1000,
        }

    def own_files(self, in_project: bool) -> dict[str, tuple[str, str]]:
        return {
            f"{self.folder(in_project)}/commands/{name}.toml": (
                f"the /{name} command",
                COMMAND.format(mark=MARK, name=name, description=description),
            )
            for name, description in DESCRIPTIONS.items()
        }
