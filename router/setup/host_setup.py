"""What `sm init` and `sm doctor` need to know of a host's hooks."""

from router.hosts.host import Agent

TIMEOUT_SECONDS = 5


class HostSetup:
    events: tuple[tuple[str, str], ...] = ()  # Each event, and what it is limited to.
    has_comments = False  # Whether its JSON may hold them.
    reads_bom = False  # Whether its JSON may open with a byte order mark.
    trusts_by_position = False  # Whether a hook that moves in its list needs a new review.
    next_step = ""

    def __init__(self, host: Agent) -> None:
        self.host = host

    def folder(self, in_project: bool) -> str:
        return f"{self.host.project}/.{self.host.name}" if in_project else self.host.config

    def hook_file(self, in_project: bool) -> str:
        raise NotImplementedError

    def scope(self, in_project: bool) -> str:
        """The project's folder, or "" for the user's set-up."""
        return self.host.project if in_project else ""

    def hook_files(self) -> list[str]:
        """All that it reads hooks from here, the user's first."""
        return list(dict.fromkeys([self.hook_file(False), self.hook_file(True)]))

    def hook(self, command: str) -> dict[str, object]:
        """The entry that makes this host run the line."""
        raise NotImplementedError

    def own_files(self, in_project: bool) -> dict[str, tuple[str, str]]:
        """By path: what each is, and its content, which holds MARK. The first gives the `sm` command."""
        raise NotImplementedError

    def command_file(self, in_project: bool) -> str:
        return next(iter(self.own_files(in_project)))

    def skills_folder(self, in_project: bool) -> str:
        """For a skill that no other host should load."""
        return f"{self.folder(in_project)}/skills"

    def rivals(self, in_project: bool) -> list[str]:
        """Other files that would define the `sm` command."""
        return []
