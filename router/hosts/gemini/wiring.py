"""How the router is registered with Gemini CLI."""

import os
from collections.abc import Iterator

from router.catalog.scan import Scan
from router.health.finding import Finding
from router.hosts.own_files import MARK, SKILL_DESCRIPTION, SM_DESCRIPTION
from router.hosts.wiring import TIMEOUT_SECONDS, Wiring
from router.shapes import mapping, texts

HOOK_NAME = "skill-matcher"
# Without these files, Enter completes a bare /sm to /compress, and /skill to /skills.
COMMAND = """\
# {mark}; `sm init --host gemini --uninstall` removes it.
description = "{description}"
prompt = "/{name} {{{{args}}}}"
"""
DESCRIPTIONS = {"sm": SM_DESCRIPTION, "skill": SKILL_DESCRIPTION}


class GeminiWiring(Wiring):
    events = (("BeforeAgent", ""), ("SessionStart", ""), ("AfterTool", "activate_skill"))
    has_comments = True
    next_step = "Start Gemini CLI in a folder that it trusts, and type a task; /sm shows the controls."

    def hook_file(self, in_project: bool) -> str:
        return f"{self.folder(in_project)}/settings.json"

    def hook(self, command: str) -> dict[str, object]:
        return {"type": "command", "name": HOOK_NAME, "command": command, "timeout": TIMEOUT_SECONDS * 1000}

    def own_files(self, in_project: bool) -> dict[str, tuple[str, str]]:
        return {
            f"{self.folder(in_project)}/commands/{name}.toml": (
                f"the /{name} command",
                COMMAND.format(mark=MARK, name=name, description=description),
            )
            for name, description in DESCRIPTIONS.items()
        }

    def _settings(self, key: str) -> dict[str, dict[str, object]]:
        """By file, the user's first."""
        return {path: mapping(Scan().read_json(path, has_comments=True).get(key)) for path in self.hook_files()}

    def obstacles(self) -> Iterator[Finding]:
        layers = self._settings("hooksConfig")
        deciding = [path for path, switches in layers.items() if "enabled" in switches][-1:]
        for path, switches in layers.items():
            if (path in deciding and switches["enabled"] is False) or HOOK_NAME in texts(switches.get("disabled")):
                yield Finding("hook", path, "hooksConfig turns the hook off", "Remove that setting.", is_error=True)

    def pending(self) -> Iterator[Finding]:
        asks = mapping(self._settings("security")[self.hook_file(False)].get("folderTrust")).get("enabled")
        trusts_all = asks is False or os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true"
        if not trusts_all and not self.host.folders_trusted():
            problem = (
                "Gemini CLI has no record of trusting this folder, and runs no hook in one that it does not trust"
            )
            yield Finding(
                "hook", f"{self.host.config}/trustedFolders.json", problem, "Start it here, and trust the folder."
            )
