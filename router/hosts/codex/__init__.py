"""Where Codex keeps things, and how its hook differs."""

import os

from router.catalog import MANUAL_ONLY, SWITCHED_OFF, Entry
from router.hosts.host import Agent, folder_from_environment, up_to_root
from router.storage.files import read_text
from router.storage.json_values import LARGEST_SETTINGS, mapping, path_in, texts
from router.system.paths import expanduser
from router.text import quoted

SKILL_FOLDERS = (".agents/skills", ".codex/skills")


class Codex(Agent):
    name = "codex"
    title = "Codex"
    memory_file = "AGENTS.md"
    discovery = "router.hosts.codex.discovery"
    skills_in_project = ".agents/skills"
    sigil = "$"  # Its screen refuses any /command that is not built in.
    about_commands = "\nsm writes to its own folder in the home, so ask to run its commands outside the sandbox."

    def __init__(self, project: str = "", sees_project: bool = True) -> None:
        super().__init__(project, sees_project)
        self.config = folder_from_environment("CODEX_HOME", "~/.codex")
        self.config_file = f"{self.config}/config.toml"
        self.trust_file = self.config_file
        self.ancestors = up_to_root(self.project, markers=[]) if sees_project else []
        if not self.repository:
            self.project_folders = self.project_folders[:1]

    @property
    def key(self) -> str:
        """Only config.toml says where the project ends, and a message cannot wait for that to be read."""
        parts = [self.name, self.config, self.folder_for_new_skills(False)]
        above = list(filter(os.path.isdir, _skill_folders_in(self.ancestors)))
        if above:
            parts += [self.project, self.repository, *above]
        return "\n".join(parts)

    def root_markers(self) -> list[str]:
        """The names that mark a folder as the root of a project."""
        return list(filter(path_in, texts(self._read_config().get("project_root_markers", ".git"))))

    def searched_folders(self) -> list[str]:
        """From the launch folder up to the nearest marker. With no marker, the launch folder alone."""
        markers = self.root_markers() if self.ancestors else []
        for depth, folder in enumerate(self.ancestors, 1):
            if any(os.path.exists(f"{folder}/{marker}") for marker in markers):
                return self.ancestors[:depth]
        return self.ancestors[:1]

    def skill_folders(self) -> list[tuple[str, str]]:
        return [
            *((folder, "project") for folder in _skill_folders_in(self.searched_folders())),
            (self.folder_for_new_skills(False), "user"),
            (f"{self.config}/skills", "user"),
            ("/etc/codex/skills", "user"),
            (f"{self.config}/skills/.system", "bundled"),
        ]

    @property
    def home_of_new_skills(self) -> str:
        searched = self.searched_folders()
        return searched[-1] if searched and self.checkout not in searched else self.checkout

    def user_skills_folder(self) -> str:
        return f"{expanduser('~')}/.agents/skills"

    def barrier(self, entry: Entry, alias: str, switches: dict[str, list[str]]) -> str:
        if entry.name in switches["off"]:
            return SWITCHED_OFF
        return MANUAL_ONLY if entry.name in switches["manual"] else ""

    def folders_trusted(self) -> set[str]:
        projects = mapping(self._read_config().get("projects"))
        levels = {folder: mapping(projects[folder]).get("trust_level") for folder in filter(path_in, projects)}
        return {folder for folder, level in levels.items() if level == "trusted"}

    def _read_config(self) -> dict[str, object]:
        """Empty if it cannot be read. The walk says why."""
        try:
            return read_toml(self.config_file) if os.path.exists(self.config_file) else {}
        except ValueError:
            return {}

    def is_attended(self, transcript_says_so: bool) -> bool:
        """Only the transcript tells `codex exec` from the screen, and only `exec` can run without one."""
        return transcript_says_so

    def how_to_load(self, entry: Entry) -> str:
        return f"Read the whole of {quoted(entry.path)} and follow it"


def _skill_folders_in(folders: list[str]) -> list[str]:
    return [f"{folder}/{own}" for folder in folders for own in SKILL_FOLDERS]


def read_toml(path: str) -> dict[str, object]:
    """Raises ValueError."""
    import tomllib  # It takes longer to import than a message does to route.

    return tomllib.loads(read_text(path, LARGEST_SETTINGS))
