"""What every host has in common: a launch folder, the project around it, and folders of skills."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.entry import Entry
    from router.catalog.walk import Walk


class Host:
    name = ""  # As in --host.
    title = ""
    sigil = "/"  # What a typed command opens with.
    is_default = False  # Whether a command without --host means this one.
    after_install = ""  # What the user must do before the host sees a new skill.

    def __init__(self, project: str = "", sees_project: bool = True) -> None:
        self.project = os.path.abspath(project or ".")
        self.project_folders = _up_to_root(self.project) if sees_project else []
        self.repository = repository_of(self.project) if sees_project else ""
        self.root = self.repository or self.project  # What learnt terms and trust belong to.
        self.arguments = [self.name, self.project]

    @property
    def key(self) -> str:
        """Equal wherever a scan would read the same folders, so that those places share an index."""
        folders = [
            folder for folder, origin in self.skill_folders() if origin != "project" or os.path.isdir(folder)
        ]
        return "\n".join([self.name, *folders])

    @property
    def options(self) -> list[str]:
        """What an `sm` command needs in order to mean this host."""
        return [] if self.is_default else ["--host", self.name]

    def spelled(self, advice: str) -> str:
        """With each /sm as it is typed in this host."""
        respelled = f"\n{advice}".replace("\n/sm ", f"\n{self.sigil}sm ").replace(" /sm ", f" {self.sigil}sm ")
        return respelled[1:]

    def skill_folders(self) -> list[tuple[str, str]]:
        """Strongest first, each with its origin."""
        raise NotImplementedError

    def folder_for_new_skills(self, in_project: bool) -> str:
        raise NotImplementedError

    def walk(self, opens_files: bool = True) -> "Walk":
        from router.catalog.walk import Walk

        walk = Walk(names_from_frontmatter=opens_files)
        for folder, origin in self.skill_folders():
            walk.add_skills(folder, origin)
        return walk

    def barrier(self, entry: "Entry", alias: str, switches: dict[str, list[str]]) -> str:
        """Why the host's settings keep the model from a skill. Completes "NAME ...", or is empty."""
        return ""

    def folders_trusted(self) -> set[str]:
        """The folders that the user has told the host itself to trust."""
        return set()

    def available_plugins(self) -> list[tuple[str, str, list[str]]]:
        """Those that the user could enable: name@marketplace, a description, and the repositories behind it."""
        return []

    def seen_again(self) -> "Host":
        """For after a project folder may have been made."""
        again = type(self)(self.project)
        again.is_default = self.is_default
        return again

    def without_project(self) -> "Host":
        return type(self)(self.project, sees_project=False)


def folder_from_environment(variable: str, default: str) -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or default))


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
