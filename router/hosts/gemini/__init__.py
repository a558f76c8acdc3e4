"""Where Gemini CLI keeps things, and how its hook differs."""

import os

from router.catalog import SWITCHED_OFF, Entry
from router.hosts.host import Agent, Event, folder_from_environment
from router.storage.json_values import json_or_empty, mapping, path_in, text
from router.system.attendance import is_attended
from router.system.paths import is_within, realpath
from router.text import quoted


class Gemini(Agent):
    name = "gemini"
    title = "Gemini CLI"
    memory_file = "GEMINI.md"
    discovery = "router.hosts.gemini.discovery"
    skills_in_project = ".gemini/skills"
    prompt_event = "BeforeAgent"
    longest_note = 200_000
    after_install = " In an open conversation, type /skills reload."

    def __init__(self, project: str = "", sees_project: bool = True) -> None:
        super().__init__(project, sees_project)
        self._home = folder_from_environment("GEMINI_CLI_HOME", "~")
        self.config = f"{self._home}/.gemini"
        self.trust_file = f"{self.config}/trustedFolders.json"
        self.enablement_file = f"{self.config}/extensions/extension-enablement.json"
        self.launch_folders = [folder for folder in self.project_folders[:1] if folder != self._home]

    @property
    def key(self) -> str:
        parts = [super().key, *filter(os.path.exists, self.settings_files()[1:])]
        if os.path.exists(self.enablement_file):
            parts.append(self.project)  # An extension can be switched off by folder.
        return "\n".join(parts)

    def settings_files(self) -> list[str]:
        return [f"{folder}/.gemini/settings.json" for folder in (self._home, *self.launch_folders)]

    def skill_folders(self) -> list[tuple[str, str]]:
        owners = [*((folder, "project") for folder in self.launch_folders), (self._home, "user")]
        return [(f"{folder}/{own}/skills", origin) for folder, origin in owners for own in (".agents", ".gemini")]

    @property
    def home_of_new_skills(self) -> str:
        return self.project  # It looks in no folder above.

    def user_skills_folder(self) -> str:
        return f"{self.config}/skills"

    def barrier(self, entry: Entry, alias: str, switches: dict[str, list[str]]) -> str:
        return SWITCHED_OFF if entry.name.lower() in switches["off"] or switches["all_off"] else ""

    def folders_trusted(self) -> set[str]:
        """The longest rule that covers the launch folder decides."""
        rules = json_or_empty(self.trust_file, has_comments=True)
        here = realpath(self.project)
        for folder in sorted(filter(path_in, rules), key=len, reverse=True):
            covered = os.path.dirname(folder) if rules[folder] == "TRUST_PARENT" else folder
            if is_within(here, realpath(covered)):
                return {self.project} if rules[folder] in ("TRUST_FOLDER", "TRUST_PARENT") else set()
        return set()

    def prompt_of(self, event: Event) -> str:
        """Without the context of other hooks before it, or the @files after it."""
        prompt = text(event.get("prompt")).partition("\n--- Content from referenced files ---")[0]
        return prompt.partition("</hook_context>")[2].lstrip() if prompt.startswith("<hook_context>") else prompt

    def transcript_of(self, event: Event) -> str:
        """The event that starts a resumed conversation names a throwaway file."""
        return "" if event.get("source") == "resume" else super().transcript_of(event)

    def skill_invoked(self, event: Event) -> str:
        has_failed = "error" in mapping(event.get("tool_response"))
        has_loaded = event.get("tool_name") == "activate_skill" and not has_failed
        return text(mapping(event.get("tool_input")).get("name")) if has_loaded else ""

    def is_attended(self, transcript_says_so: bool) -> bool:
        return is_attended()

    def how_to_load(self, entry: Entry) -> str:
        # The tool is missing under -p, and does not know a skill that came after the conversation began.
        # Reading is no way round that for the user's skills: the client refuses a file outside the project.
        otherwise = f" (failing that, read {quoted(entry.path)})" if entry.origin == "project" else ""
        return f"Activate it with the activate_skill tool{otherwise}"
