"""Where Claude Code keeps things, and how its hook differs."""

import os
import sys
import time

from router.catalog import Entry
from router.hosts.host import Agent, Event, folder_from_environment
from router.storage.json_values import LARGEST_RECORD, json_or_empty, mapping, path_in, text
from router.system.paths import is_within
from router.text import quoted, truth_of

# How long the host may take to notice a new file.
NOTICE_SECONDS = 5
_MANAGED_FOLDERS = {"darwin": "/Library/Application Support/ClaudeCode", "win32": r"C:\Program Files\ClaudeCode"}


class Claude(Agent):
    name = "claude"
    title = "Claude Code"
    memory_file = "CLAUDE.md"
    discovery = "router.hosts.claude.discovery"
    skills_in_project = ".claude/skills"
    is_default = True
    can_fork = True
    hides_blocked_prompt = True

    def __init__(self, project: str = "", sees_project: bool = True) -> None:
        super().__init__(project, sees_project)
        self.config = folder_from_environment("CLAUDE_CONFIG_DIR", "~/.claude")
        self.trust_file = f"{folder_from_environment('CLAUDE_CONFIG_DIR', '~')}/.claude.json"
        self.plugins_folder = folder_from_environment("CLAUDE_CODE_PLUGIN_CACHE_DIR", f"{self.config}/plugins")
        self.has_no_bundled_skills = truth_of(os.environ.get("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS")) is True
        configs = [f"{folder}/.claude" for folder in self.project_folders]
        self.project_configs = list(filter(os.path.isdir, configs))
        self.project_settings = self._project_settings() if sees_project else []
        # A worktree that has no skills or commands folder of its own gets the main checkout's.
        is_worktree = self.repository not in ("", *self.project_folders)
        main_config = f"{self.repository}/.claude"
        self.main_config = main_config if is_worktree and os.path.isdir(main_config) else ""

    @property
    def key(self) -> str:
        parts = [
            self.config,
            self.plugins_folder,
            self.managed_folder,
            *self.project_configs,
            *self.project_settings,
        ]
        if self.main_config:
            parts.append(self.checkout)
        if self.has_no_bundled_skills:
            parts.append("no bundled skills")
        return "\n".join(parts)

    def _project_settings(self) -> list[str]:
        """The launch folder's two files, then the local one that a whole repository shares."""
        files = [(self.project, "settings.json"), (self.project, "settings.local.json")]
        if self.repository not in ("", self.project):
            files.append((self.repository, "settings.local.json"))
        return [f"{folder}/.claude/{name}" for folder, name in files if os.path.isdir(f"{folder}/.claude")]

    def settings_files(self) -> list[str]:
        """Weakest first."""
        return list(dict.fromkeys([f"{self.config}/settings.json", *self.project_settings]))

    @property
    def managed_folder(self) -> str:
        """Where an administrator puts settings and skills for everyone on the machine."""
        usual = _MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")
        return folder_from_environment("CLAUDE_CODE_MANAGED_SETTINGS_PATH", usual)

    def managed_settings_files(self) -> list[str]:
        """Weakest first, and all stronger than settings_files(). The first need not exist."""
        drop_ins = f"{self.managed_folder}/managed-settings.d"
        try:
            names = sorted(name for name in os.listdir(drop_ins) if name.endswith(".json") and name[0] != ".")
        except OSError:
            names = []
        return [f"{self.managed_folder}/managed-settings.json", *(f"{drop_ins}/{name}" for name in names)]

    def may_come_from_project(self, entry: Entry) -> bool:
        if entry.origin != "plugin":
            return super().may_come_from_project(entry)
        if any(is_within(entry.path, folder) for folder, origin in self.skill_folders() if origin == "project"):
            return True
        # In the home, the launch folder's settings are the user's own.
        files = [path for path in self.project_settings if os.path.dirname(path) != self.config]
        return any(json_or_empty(path).get("enabledPlugins") for path in files)

    def is_own_event(self, event: Event) -> bool:
        """Copilot CLI runs a project's hooks too, and so does Cursor. Each adds a field that Claude Code lacks.

        Their variables alone prove nothing: Claude Code inherits them when it is started from their shells.
        """
        is_copilot = "timestamp" in event and ("COPILOT_CLI" in os.environ or "prompt_id" not in event)
        return not is_copilot and "cursor_version" not in event

    def skill_folders(self, kind: str = "skills") -> list[tuple[str, str]]:
        configs = list(self.project_configs)
        if self.main_config and not os.path.exists(f"{self.checkout}/.claude/{kind}"):
            configs.append(self.main_config)
        return [(f"{self.config}/{kind}", "user"), *((f"{config}/{kind}", "project") for config in configs)]

    def user_skills_folder(self) -> str:
        return f"{self.config}/skills"

    def barrier(self, entry: Entry, alias: str, switches: dict[str, list[str]]) -> str:
        if not any(switches.values()):
            return ""
        from router.hosts.claude.permissions import barrier_in_settings  # Most settings bar no skill.

        return barrier_in_settings(entry, alias, switches)

    def available_plugins(self) -> list[tuple[str, str, list[str]]]:
        return list(__import__(self.discovery, fromlist=["available_plugins"]).available_plugins(self))

    def read_record(self) -> dict[str, object]:
        """The host's own notes on the account and on each project."""
        return json_or_empty(self.trust_file, most_bytes=LARGEST_RECORD)

    def folders_trusted(self) -> set[str]:
        projects = mapping(self.read_record().get("projects"))
        answers = {folder: mapping(projects[folder]).get("hasTrustDialogAccepted") for folder in projects}
        return {folder for folder, answer in answers.items() if answer is True and path_in(folder)}

    def skill_invoked(self, event: Event) -> str:
        # What a subagent loads, the conversation does not have.
        has_loaded = event.get("tool_name") == "Skill" and "agent_id" not in event
        return text(mapping(event.get("tool_input")).get("skill")).lstrip("/") if has_loaded else ""

    def is_attended(self, transcript_says_so: bool) -> bool:
        return os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"

    def how_to_load(self, entry: Entry) -> str:
        is_new = entry.stamp and time.time() - entry.stamp[0] / 1e9 < NOTICE_SECONDS
        otherwise = f" (if it is unknown yet, read {quoted(entry.path)})" if is_new else ""
        return f"Invoke it with the Skill tool{otherwise}"
