"""Where Claude Code keeps things, for one launch folder."""

import os

from router.catalog.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.scan import Scan


class Places(Source):
    def __init__(self, project: str = "") -> None:
        self.project = os.path.abspath(project or os.environ.get("CLAUDE_PROJECT_DIR") or ".")
        self.config = os.path.abspath(os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"))
        self.project_folders = _up_to_root(self.project)
        self.project_configs = [
            config for folder in self.project_folders if os.path.isdir(config := f"{folder}/.claude")
        ]
        # A project's settings and plugins hold only in the launch folder itself.
        self.has_own_config = f"{self.project}/.claude" in self.project_configs
        self.key = "\n".join([self.config, *self.project_configs, str(self.has_own_config)])
        self.arguments = [self.project]

    def settings_files(self) -> list[str]:
        """Weakest first."""
        own = [f"{self.project}/.claude/{name}" for name in ("settings.json", "settings.local.json")]
        return [f"{self.config}/settings.json", *(own if self.has_own_config else [])]

    def scan(self) -> "Scan":
        from router.hosts.claude.discovery import discover

        return discover(self)


def _up_to_root(folder: str) -> list[str]:
    """The folder and its parents, nearest first: up to the git root, and never the home itself."""
    home = os.path.realpath(os.path.expanduser("~"))
    folders: list[str] = []
    while folder not in (home, os.path.expanduser("~"), *folders[-1:]):
        folders.append(folder)
        if os.path.exists(f"{folder}/.git"):
            break
        folder = os.path.dirname(folder)
    return folders
