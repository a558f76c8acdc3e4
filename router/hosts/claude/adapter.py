"""Where Claude Code keeps things, and how its hook differs."""

import os
import time

from router.hosts.agent import Agent, Event
from router.hosts.claude.permissions import barrier_in_settings
from router.hosts.host import folder_from_environment
from router.storage.json_values import mapping, text
from router.text import quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.entry import Entry
    from router.catalog.walk import Walk

# How long the host may take to notice a new file.
NOTICE_SECONDS = 5


class Claude(Agent):
    name, title, memory_file = "claude", "Claude Code", "CLAUDE.md"
    is_default = True
    can_fork = True
    hides_blocked_prompt = True

    def __init__(self, project: str = "", sees_project: bool = True) -> None:
        super().__init__(project, sees_project)
        self.config = folder_from_environment("CLAUDE_CONFIG_DIR", "~/.claude")
        self.project_configs = [
            config for folder in self.project_folders if os.path.isdir(config := f"{folder}/.claude")
        ]
        self.project_settings = self._project_settings() if sees_project else []
        # A worktree that has no skills or commands folder of its own gets the main checkout's.
        is_worktree = self.repository not in ("", *self.project_folders)
        main_config = f"{self.repository}/.claude"
        self.main_config = main_config if is_worktree and os.path.isdir(main_config) else ""

    @property
    def key(self) -> str:
        worktree = self.project_folders[-1:] if self.main_config else []
        return "\n".join([self.config, *self.project_configs, *self.project_settings, *worktree])

    def _project_settings(self) -> list[str]:
        """The launch folder's two files, then the local one that a whole repository shares."""
        files = [(self.project, "settings.json"), (self.project, "settings.local.json")]
        if self.repository not in ("", self.project):
            files.append((self.repository, "settings.local.json"))
        return [f"{folder}/.claude/{name}" for folder, name in files if os.path.isdir(f"{folder}/.claude")]

    def settings_files(self) -> list[str]:
        """Weakest first."""
        return list(dict.fromkeys([f"{self.config}/settings.json", *self.project_settings]))

    def skill_folders(self, kind: str = "skills") -> list[tuple[str, str]]:
        configs = list(self.project_configs)
        if self.main_config and not os.path.exists(f"{self.project_folders[-1]}/.claude/{kind}"):
            configs.append(self.main_config)
        return [(f"{self.config}/{kind}", "user"), *((f"{config}/{kind}", "project") for config in configs)]

    def folder_for_new_skills(self, in_project: bool) -> str:
        return f"{self.project}/.claude/skills" if in_project else f"{self.config}/skills"

    def walk(self, opens_files: bool = True) -> "Walk":
        from router.hosts.claude.discovery import discover

        return discover(self)

    def barrier(self, entry: "Entry", alias: str, switches: dict[str, list[str]]) -> str:

        return barrier_in_settings(entry, alias, switches)

    def available_plugins(self) -> list[tuple[str, str, list[str]]]:
        from router.hosts.claude.marketplaces import available_plugins

        return available_plugins(self)

    def folders_trusted(self) -> set[str]:
        from router.catalog.walk import Walk

        state = Walk().read_json(f"{folder_from_environment('CLAUDE_CONFIG_DIR', '~')}/.claude.json")
        projects = mapping(state.get("projects"))
        return {folder for folder in projects if mapping(projects[folder]).get("hasTrustDialogAccepted") is True}

    def skill_invoked(self, event: Event) -> str:
        # What a subagent loads, the conversation does not have.
        has_loaded = event.get("tool_name") == "Skill" and "agent_id" not in event
        return text(mapping(event.get("tool_input")).get("skill")).lstrip("/") if has_loaded else ""

    def is_attended(self, transcript_says_so: bool) -> bool:
        return os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"

    def how_to_load(self, entry: "Entry") -> str:
        is_new = entry.stamp and time.time() - entry.stamp[0] / 1e9 < NOTICE_SECONDS
        return "Invoke it with the Skill tool" + (
            f" (if it is unknown yet, read {quoted(entry.path)})" if is_new else ""
        )
