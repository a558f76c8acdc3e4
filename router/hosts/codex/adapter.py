"""Where Codex keeps things, and how its hook differs."""

import os

from router.catalog.entry import MANUAL_ONLY, SWITCHED_OFF, Entry
from router.hosts.agent import Agent
from router.hosts.host import folder_from_environment
from router.text import quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.walk import Walk


class Codex(Agent):
    name, title, memory_file = "codex", "Codex", "AGENTS.md"
    skills_in_project = ".agents/skills"
    sigil = "$"  # Its screen refuses any /command that is not built in.
    about_commands = "\nsm writes to its own folder in the home, so ask to run its commands outside the sandbox."

    def __init__(self, project: str = "", sees_project: bool = True) -> None:
        super().__init__(project, sees_project)
        self.config = folder_from_environment("CODEX_HOME", "~/.codex")
        if not self.repository:
            self.project_folders = self.project_folders[:1]

    def skill_folders(self) -> list[tuple[str, str]]:
        return [
            *(
                (f"{folder}/{own}/skills", "project")
                for folder in self.project_folders
                for own in (".agents", ".codex")
            ),
            *((folder, "user") for folder in (self.folder_for_new_skills(False), f"{self.config}/skills")),
            ("/etc/codex/skills", "user"),
            (f"{self.config}/skills/.system", "bundled"),
        ]

    def folder_for_new_skills(self, in_project: bool) -> str:
        return f"{self.project if in_project else os.path.expanduser('~')}/.agents/skills"

    def walk(self, opens_files: bool = True) -> "Walk":
        from router.hosts.codex.discovery import discover

        return discover(self, opens_files)

    def barrier(self, entry: Entry, alias: str, switches: dict[str, list[str]]) -> str:
        return (
            SWITCHED_OFF
            if entry.name in switches["off"]
            else MANUAL_ONLY
            if entry.name in switches["manual"]
            else ""
        )

    def folders_trusted(self) -> set[str]:
        from router.hosts.codex.discovery import folders_trusted

        return folders_trusted(self)

    def is_attended(self, transcript_says_so: bool) -> bool:
        """Only the transcript tells `codex exec` from the screen, and only `exec` can run without one."""
        return transcript_says_so

    def how_to_load(self, entry: Entry) -> str:
        return f"Read the whole of {quoted(entry.path)} and follow it"
