"""Where Claude Code keeps things, for one launch folder."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.scan import Scan


class Places:
    def __init__(self, project: str = "") -> None:
        self.project = os.path.abspath(project or os.environ.get("CLAUDE_PROJECT_DIR") or ".")
        self.config = os.path.abspath(os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"))
        self.project_folders = _up_to_root(self.project)
        self.project_configs = [
            config for folder in self.project_folders if os.path.isdir(config := f"{folder}/.claude")
        ]
        self.repository = repository_of(self.project)
        self.root = self.repository or self.project  # What learnt terms belong to.
        self.project_settings = self._project_settings()
        # A worktree that has no skills or commands folder of its own gets the main checkout's.
        is_worktree = self.repository not in ("", *self.project_folders)
        main_config = f"{self.repository}/.claude"
        self.main_config = main_config if is_worktree and os.path.isdir(main_config) else ""
        worktree = self.project_folders[-1:] if self.main_config else []
        self.key = "\n".join([self.config, *self.project_configs, *self.project_settings, *worktree])
        self.arguments = [self.project]

    def _project_settings(self) -> list[str]:
        """The launch folder's two files, then the local one that a whole repository shares."""
        files = [(self.project, "settings.json"), (self.project, "settings.local.json")]
        if self.repository not in ("", self.project):
            files.append((self.repository, "settings.local.json"))
        return [f"{folder}/.claude/{name}" for folder, name in files if os.path.isdir(f"{folder}/.claude")]

    def settings_files(self) -> list[str]:
        """Weakest first."""
        return list(dict.fromkeys([f"{self.config}/settings.json", *self.project_settings]))

    def scan(self) -> "Scan":
        from router.hosts.claude.discovery import discover

        return discover(self)


def repository_of(folder: str) -> str:
    """The root of the git repository that holds the folder, or "". For a worktree, the main checkout's."""
    root = "".join(_up_to_root(folder)[-1:])
    if not root or not os.path.isfile(f"{root}/.git"):
        return root if os.path.exists(f"{root}/.git") else ""
    try:
        own = os.path.join(root, _first_line(f"{root}/.git").removeprefix("gitdir: "))
        common = os.path.realpath(os.path.join(own, _first_line(f"{own}/commondir")))
    except (OSError, ValueError):
        return root  # A submodule has no commondir.
    return os.path.dirname(common) if os.path.basename(common) == ".git" else root


def _first_line(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.readline(4096).strip())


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
