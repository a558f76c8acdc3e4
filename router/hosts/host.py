"""What every host has in common: a launch folder, the project around it, folders of skills, and perhaps a hook."""

import os

from router.catalog import Entry
from router.storage.files import read_bounded
from router.storage.json_values import text
from router.system.paths import abspath, expanduser, joinpath, realpath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.walk import Walk

LARGEST_GIT_FILE = 10_000
Event = dict[str, object]


class Host:
    name = ""  # As in --host.
    title = ""
    # The module that walks its folders. It is loaded only for a walk, which a message seldom needs.
    discovery = "router.hosts.discovery"
    sigil = "/"  # What a typed command opens with.
    is_default = False  # Whether a command without --host means this one.
    skills_in_project = ""  # Where a project keeps new skills, relative to it.
    trust_file = ""  # The host's own record of the folders that it trusts.
    after_install = ""  # What the user must do before the host sees a new skill.

    def __init__(self, project: str = "", sees_project: bool = True) -> None:
        self.project = abspath(project or ".")
        self.project_folders = up_to_root(self.project, [".git"]) if sees_project else []
        self.repository = _repository_at(self.project_folders)
        # The root of the working tree that holds the launch folder, or else the launch folder.
        self.checkout = self.project_folders[-1] if self.repository else self.project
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
        return self.project_skills_folder(self.home_of_new_skills) if in_project else self.user_skills_folder()

    def user_skills_folder(self) -> str:
        raise NotImplementedError

    def project_skills_folder(self, folder: str) -> str:
        """Where new skills go in exactly this folder, whatever repository holds it."""
        return f"{folder}/{self.skills_in_project}"

    @property
    def home_of_new_skills(self) -> str:
        """The project's folder that gets new skills: the checkout, if the host loads from there."""
        return self.checkout

    def walk(self) -> "Walk":
        walk: Walk = __import__(self.discovery, fromlist=["discover"]).discover(self)
        return walk

    def barrier(self, entry: Entry, alias: str, switches: dict[str, list[str]]) -> str:
        """Why the host's settings keep the model from a skill. Completes "NAME ...", or is empty."""
        return ""

    def may_come_from_project(self, entry: Entry) -> bool:
        """False only where it is surely the user's. The host's listing does not say whose a skill is."""
        return entry.origin in ("project", "listed")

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
    return abspath(expanduser(os.environ.get(variable) or default))


def repository_of(folder: str) -> str:
    """The root of the git repository that holds the folder, or "". For a worktree, the main checkout's."""
    return _repository_at(up_to_root(folder, [".git"]))


def _repository_at(folders: list[str]) -> str:
    if not folders or not os.path.exists(f"{folders[-1]}/.git"):
        return ""
    root = folders[-1]
    return _main_checkout(root) if os.path.isfile(f"{root}/.git") else root


def _main_checkout(root: str) -> str:
    try:
        own = joinpath(root, _first_line(f"{root}/.git").removeprefix("gitdir: "))
        common = realpath(joinpath(own, _first_line(f"{own}/commondir")))
        registered = realpath(joinpath(own, _first_line(f"{own}/gitdir")))
    except (OSError, ValueError):
        return root  # A submodule has no commondir.
    # Any folder can claim to be a worktree of a trusted repository, so that repository must say so too.
    is_in_common = os.path.dirname(realpath(own)) == joinpath(common, "worktrees")
    is_worktree = is_in_common and registered == joinpath(realpath(root), ".git")
    return os.path.dirname(common) if is_worktree and os.path.basename(common) == ".git" else root


def _first_line(path: str) -> str:
    return os.fsdecode(read_bounded(path, LARGEST_GIT_FILE).partition(b"\n")[0].strip())


def up_to_root(folder: str, markers: list[str]) -> list[str]:
    """The folder and its parents, nearest first: up to one that holds a marker, and never the home itself."""
    home = expanduser("~")
    homes = (home, realpath(home))
    folders: list[str] = []
    while folder not in homes and folder not in folders:
        folders.append(folder)
        if any(os.path.exists(f"{folder}/{marker}") for marker in markers):
            break
        folder = os.path.dirname(folder)
    return folders


class Agent(Host):
    config = ""  # The user's folder for this host.
    memory_file = ""  # The file of standing instructions, which holds the on/off block.
    prompt_event = "UserPromptSubmit"
    longest_note = 9_900  # In bytes. A longer one is replaced with a file and a preview.
    about_commands = ""  # What the model must know before it runs `sm`.
    can_fork = False  # Whether it runs a skill that says `context: fork` in a subagent.
    hides_blocked_prompt = False  # Whether it takes suppressOriginalPrompt.

    def is_own_event(self, event: Event) -> bool:
        """False when another program has run this host's hook. That program has other skills."""
        return True

    def prompt_of(self, event: Event) -> str:
        """What the user typed."""
        return text(event.get("prompt"))

    def transcript_of(self, event: Event) -> str:
        return text(event.get("transcript_path"))

    def skill_invoked(self, event: Event) -> str:
        """The skill that a tool event says the model loaded, or ""."""
        return ""

    def is_attended(self, transcript_says_so: bool) -> bool:
        raise NotImplementedError

    def how_to_load(self, entry: Entry) -> str:
        """An order to the model, with no full stop."""
        raise NotImplementedError
