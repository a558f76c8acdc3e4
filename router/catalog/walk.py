"""Walks skill and command folders, and notes every path whose change would alter the result."""

import os
import stat

from router.catalog import UNTAUGHT, Entry, Stamp, bare_name, is_plain_name, stamp
from router.catalog.empty_folders import why_no_skill
from router.catalog.links import is_skill_by_keys, is_skill_by_place
from router.catalog.problems import NO_PROBLEM, Problem, problem
from router.storage.json_values import path_in, read_json
from router.system.paths import is_link, is_within, realpath, scandir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.skill import Skill

__all__ = ["Owner", "Walk", "path_in"]

DEEPEST_COMMAND_FOLDER = 8
LONGEST_NAME = 500
# A link can lead to the whole disk.
MOST_PATHS_ELSEWHERE = 2_000
MOST_WATCHED_PROJECT_FILES = 300


class Owner:
    """Whose skills these are. With a `boundary`, a link out of that folder is followed only to a skill."""

    def __init__(self, origin: str, boundary: str = "", prefix: str = "") -> None:
        self.origin = origin
        self.boundary = boundary  # With its links resolved.
        self.prefix = prefix  # What each name opens with.

    def is_elsewhere(self, path: str) -> bool:
        return bool(self.boundary) and not is_within(realpath(path), self.boundary)


class Walk:
    """The first entry under a name wins, so folders are added in the host's order of precedence."""

    def __init__(self, names_from_frontmatter: bool = False) -> None:
        """A host that takes names from the frontmatter loads no skill that lacks a description there."""
        self.entries: dict[str, Entry] = {}
        self.rejected: dict[str, Entry] = {}  # The files among `broken`, by path.
        self.broken: list[tuple[str, Problem]] = []  # Each with its path.
        self.watched: dict[str, Stamp] = {}
        self.switches: dict[str, list[str]] = {}  # The host's settings that bar skills by name.
        self._names_from_frontmatter = names_from_frontmatter
        self._skills: dict[str, Skill] = {}
        self._owners: dict[str, Owner] = {}
        self._visited: set[str] = set()
        self._paths_elsewhere = 0
        self._project_files = 0

    def watch(self, path: str) -> Stamp:
        """Call before reading, so that a change made meanwhile shows next time."""
        return self.watched.setdefault(path, stamp(path))

    def report(self, path: str, fault: Problem) -> None:
        if fault and (path, fault) not in self.broken[-1:]:
            self.broken.append((path, fault))

    def skill(self, entry: Entry) -> "Skill":
        """Reads each file once."""
        if entry.path not in self._skills:
            self._skills[entry.path] = _read_skill(entry.path)
        return self._skills[entry.path]

    def alias_at(self, path: str, owner: Owner) -> str:
        """The name in a file's frontmatter, before it is added."""
        return _read_skill(path).alias if _leads_to_skill(realpath(path), owner) else ""

    def leads_to_skill(self, entry: Entry) -> bool:
        """For a file that is read again later, when a link may have taken its place."""
        return _leads_to_skill(realpath(entry.path), self._owners[entry.path])

    def read_json(self, path: str, has_comments: bool = False) -> dict[str, object]:
        """One of a host's files; empty if it is missing or, as the host treats it, unreadable."""
        if not self.watch(path) or not os.path.isfile(path):
            return {}
        try:
            return read_json(path, has_comments)
        except (OSError, ValueError) as error:
            self.report(path, problem("bad-settings", format="JSON", cause=error))
            return {}

    def children(self, folder: str, is_watched: bool = True) -> list[os.DirEntry[str]]:
        if is_watched:
            self.watch(folder)
        try:
            with scandir(folder) as found:
                return sorted(found, key=lambda child: child.name)
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            self.report(folder, problem("unreadable", cause=error.strerror))
            return []

    def add_skills(self, root: str, owner: Owner, reserved: str = "") -> None:
        """Each subfolder is a skill, but for one of the `reserved` name."""
        real_root = realpath(root)
        for child in self.children(root):
            if child.name.lower() == reserved:
                continue
            if is_link(child):
                self.add_skill(child.path, owner)
            elif child.is_dir():
                self.add_skill(child.path, owner, real_folder=f"{real_root}/{child.name}")

    def add_tree(self, root: str, owner: Owner, depth: int = 1) -> None:
        """The skills in a folder itself and up to `depth` folders below it, but for those behind a dot."""
        if self.watch(root) and os.path.isfile(f"{root}/SKILL.md"):
            self.add_skill(root, owner)
        self._add_below(root, owner, depth, is_in_skill=False)

    def _add_below(self, folder: str, owner: Owner, depth: int, is_in_skill: bool) -> None:
        """Folders inside a skill are not watched: every message would pay for each of them."""
        if not self._is_first_visit(realpath(folder)) or not self._may_go_on(folder, owner):
            return
        for child in self.children(folder, is_watched=not is_in_skill):
            if child.name.startswith(".") or not (is_link(child) or child.is_dir()):
                continue
            before = len(self.entries) + len(self.broken)
            is_skill = os.path.lexists(f"{child.path}/SKILL.md")
            if is_skill:
                self.add_skill(child.path, owner)
            if depth > 1 and os.path.isdir(child.path):
                self._add_below(child.path, owner, depth - 1, is_in_skill or is_skill)
            if len(self.entries) + len(self.broken) == before and not is_skill and not is_in_skill:
                self._explain_folder(child.path, owner)

    def add_skill(self, folder: str, owner: Owner, name: str = "", real_folder: str = "") -> None:
        """It takes its folder's name unless it is given one."""
        real_path = f"{real_folder or realpath(folder)}/SKILL.md"
        if not self._add(
            name or os.path.basename(folder), owner, f"{folder}/SKILL.md", real_path, is_command=False
        ):
            self._explain_folder(folder, owner)

    def _explain_folder(self, folder: str, owner: Owner) -> None:
        """What else a folder elsewhere holds is private, names included."""
        if not owner.is_elsewhere(os.path.dirname(folder)):
            self.watch(f"{folder}/SKILL.md")
            self.report(folder, why_no_skill(folder))
        elif self._may_go_on(folder, owner):
            self.watch(f"{folder}/SKILL.md")

    def add_command(self, path: str, owner: Owner, name: str) -> None:
        if not self._add(name, owner, path, realpath(path), is_command=True):
            self.watch(path)

    def add_commands(self, path: str, owner: Owner, inside: tuple[str, ...] = ()) -> None:
        """Takes one command file, or a folder of them where ns/inner.md becomes ns:inner."""
        if not self._may_go_on(path, owner):
            return
        if path.endswith(".md") and not os.path.isdir(path):
            self.add_command(path, owner, ":".join([*inside, os.path.basename(path).removesuffix(".md")]))
        elif inside and os.path.isfile(f"{path}/SKILL.md"):
            # A skill among commands takes its folder's name, and the files beside it are not commands.
            self.watch(path)
            self.add_skill(path, owner, ":".join(inside))
        elif len(inside) <= DEEPEST_COMMAND_FOLDER and self._is_first_visit(realpath(path)):
            for child in self.children(path):
                if child.name.endswith(".md"):
                    self.add_commands(child.path, owner, inside)
                elif os.path.isdir(child.path):
                    self.add_commands(child.path, owner, (*inside, child.name))

    def _may_go_on(self, path: str, owner: Owner) -> bool:
        if not owner.is_elsewhere(path):
            return True
        self._paths_elsewhere += 1
        if self._paths_elsewhere == MOST_PATHS_ELSEWHERE + 1:
            self.report(_way_out(path, owner), problem("too-many-paths", most=MOST_PATHS_ELSEWHERE))
        return self._paths_elsewhere <= MOST_PATHS_ELSEWHERE

    def _add(self, name: str, owner: Owner, path: str, real_path: str, is_command: bool) -> bool:
        """False if there is no such file. `real_path` need not have followed a link at the last step."""
        try:
            if stat.S_ISLNK(os.lstat(path).st_mode):
                real_path = realpath(path)
        except OSError:
            return False
        entry = Entry(owner.prefix + name, owner.origin, path, is_command, UNTAUGHT, stamp(path))
        if not entry.stamp:
            return False
        if real_path in self._visited:
            return True  # Two links to one file load once.
        if not _leads_to_skill(real_path, owner):
            self.watch(path)
            self.report(_way_out(path, owner), problem("link-to-no-skill"))
            return True
        self._visited.add(real_path)
        self._note_owner(entry, owner)
        if fault := self._take_name_from_frontmatter(entry):
            self._reject(entry, fault)
        else:
            self.enter_as(entry, entry.name)
        return True

    def enter_as(self, entry: Entry, name: str) -> None:
        entry.name = name
        if fault := self._fault_in_name(name):
            self._reject(entry, fault)
        else:
            self.entries[name] = entry

    def _reject(self, entry: Entry, fault: Problem) -> None:
        self.watch(entry.path)
        self.report(entry.path, fault)
        self.rejected[entry.path] = entry

    def _note_owner(self, entry: Entry, owner: Owner) -> None:
        self._owners[entry.path] = owner
        # In a large library a changed file is read again with no walk, but a pull may have made it a link.
        if owner.origin == "project" and self._project_files < MOST_WATCHED_PROJECT_FILES:
            self._project_files += 1
            self.watched.setdefault(entry.path, entry.stamp)

    def _take_name_from_frontmatter(self, entry: Entry) -> Problem:
        """Returns why the skill cannot load."""
        if not self._names_from_frontmatter:
            return NO_PROBLEM
        skill = self.skill(entry)
        if not skill.readable or not skill.described:
            return skill.fault
        if "\n" in str(skill.keys.get("name", "")).strip():
            return problem("name-not-one-line")
        return self.admit(entry, skill)

    def admit(self, entry: Entry, skill: "Skill") -> Problem:
        """Names a described skill, or returns why it cannot load. For a host to add its own rules to."""
        if skill.alias:
            entry.name = entry.name.removesuffix(bare_name(entry.name)) + skill.alias
        return problem("name-is-path") if "/" in entry.name or "\\" in entry.name else NO_PROBLEM

    def _fault_in_name(self, name: str) -> Problem:
        if not name.isprintable():
            return problem("name-unprintable")
        if len(name) > LONGEST_NAME:
            return problem("name-too-long", host="the router", longest=LONGEST_NAME)
        if name not in self.entries:
            return NO_PROBLEM
        # A name that is more than a word may be a sentence out of the file.
        shown = name if is_plain_name(name) else "(not shown)"
        return problem("shadowed", name=shown, path=self.entries[name].path)

    def _is_first_visit(self, real_path: str) -> bool:
        is_first = real_path not in self._visited
        self._visited.add(real_path)
        return is_first


def _read_skill(path: str) -> "Skill":
    from router.catalog.skill import read_skill  # It needs yaml, and the hook's own walks mostly open no skill.

    return read_skill(path)


def _leads_to_skill(real_path: str, owner: Owner) -> bool:
    if not owner.boundary or is_skill_by_place(real_path, owner.boundary):
        return True
    return is_skill_by_keys(_read_skill(real_path).keys)


def _way_out(path: str, owner: Owner) -> str:
    """The owner's own link that `path` is reached through."""
    while os.path.dirname(path) != path and owner.is_elsewhere(os.path.dirname(path)):
        path = os.path.dirname(path)
    return path
