"""Where Gemini CLI keeps things, and how its hook differs."""

import os

from router.catalog.entry import SWITCHED_OFF, Entry
from router.hosts.agent import Agent, Event
from router.hosts.host import folder_from_environment
from router.storage.json_values import mapping, text
from router.system.attendance import is_attended
from router.text import quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.walk import Walk


class Gemini(Agent):
    name, title, memory_file = "gemini", "Gemini CLI", "GEMINI.md"
    skills_in_project = ".gemini/skills"
    prompt_event = "BeforeAgent"
    longest_note = 200_000
    after_install = " In an open conversation, type /skills reload."

    def __init__(self, project: str = "", sees_project: bool = True) -> None:
        super().__init__(project, sees_project)
        self._home = folder_from_environment("GEMINI_CLI_HOME", "~")
        self.config = f"{self._home}/.gemini"
        self.launch_folders = [folder for folder in self.project_folders[:1] if folder != self._home]

    @property
    def key(self) -> str:
        # An extension can be switched off by folder.
        here = [self.project] * os.path.exists(f"{self.config}/extensions/extension-enablement.json")
        return "\n".join([super().key, *filter(os.path.exists, self.settings_files()[1:]), *here])

    def settings_files(self) -> list[str]:
        return [f"{folder}/.gemini/settings.json" for folder in (self._home, *self.launch_folders)]

    def skill_folders(self) -> list[tuple[str, str]]:
        owners = [*((folder, "project") for folder in self.launch_folders), (self._home, "user")]
        return [(f"{folder}/{own}/skills", origin) for folder, origin in owners for own in (".agents", ".gemini")]

    @property
    def home_of_new_skills(self) -> str:
        return self.project  # It looks in no folder above.

    def folder_for_new_skills(self, in_project: bool) -> str:
        return f"{self.project if in_project else self._home}/.gemini/skills"

    def walk(self, opens_files: bool = True) -> "Walk":
        from router.hosts.gemini.discovery import discover

        return discover(self, opens_files)

    def barrier(self, entry: Entry, alias: str, switches: dict[str, list[str]]) -> str:
        return SWITCHED_OFF if entry.name.lower() in switches["off"] or switches["all_off"] else ""

    def folders_trusted(self) -> set[str]:
        from router.hosts.gemini.discovery import is_trusted

        return {self.project} if is_trusted(self) else set()

    def prompt_of(self, event: Event) -> str:
        """Without the context of other hooks before it, or the @files after it."""
        prompt = text(event.get("prompt")).partition("\n--- Content from referenced files ---")[0]
        return prompt.partition("</hook_context>")[2].lstrip() if prompt.startswith("<hook_context>") else prompt

    def transcript_of(self, event: Event) -> str:
        """The event that starts a resumed conversation names a throwaway file."""
        return "" if event.get("source") == "resume" else super().transcript_of(event)

    def skill_invoked(self, event: Event) -> str:
        has_loaded = event.get("tool_name") == "activate_skill" and "error" not in mapping(
            event.get("tool_response")
        )
        return text(mapping(event.get("tool_input")).get("name")) if has_loaded else ""

    def is_attended(self, transcript_says_so: bool) -> bool:
        return is_attended()

    def how_to_load(self, entry: Entry) -> str:
        # The tool is missing under -p, and does not know a skill that came after the conversation began.
        # Reading is no way round that for the user's skills: the client refuses a file outside the project.
        otherwise = f" (failing that, read {quoted(entry.path)})" if entry.origin == "project" else ""
        return f"Activate it with the activate_skill tool{otherwise}"
