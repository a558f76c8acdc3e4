"""Walks skill and command folders, and notes every path whose change would alter the result."""

import os
import stat

from router.catalog.entry import UNTAUGHT, Entry, Stamp, bare_name, stamp
from router.catalog.host_files import path_in as path_in
from router.catalog.host_files import read_json
from router.catalog.problems import NO_PROBLEM, Problem, problem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.skill import Skill

DEEPEST_COMMAND_FOLDER = 8


class Walk:
    """The first entry under a name wins, so folders are added in the host's order of precedence."""

    def __init__(self, names_from_frontmatter: bool = False) -> None:
        """A host that takes names from the frontmatter loads no skill that lacks a description there."""
        self._names_from_frontmatter = names_from_frontmatter
        self._skills: dict[str, Skill] = {}
        self.entries: dict[str, Entry] = {}
        self.broken: list[tuple[str, Problem]] = []  # Each with its path.
        self.watched: dict[str, Stamp] = {}
        self.switches: dict[str, list[str]] = {}  # The host's settings that bar skills by name.
        self._visited: set[str] = set()

    def watch(self, path: str) -> Stamp:
        """Call before reading, so that a change made meanwhile shows next time."""
        return self.watched.setdefault(path, stamp(path))

    def skill(self, entry: Entry) -> "Skill":
        """Reads each file once."""
        if entry.path not in self._skills:
            from router.catalog.skill import read_skill

            self._skills[entry.path] = read_skill(entry.path)
        return self._skills[entry.path]

    def read_json(self, path: str, has_comments: bool = False) -> dict[str, object]:
        """One of a host's files; empty if it is missing or, as the host treats it, unreadable."""
        if not self.watch(path) or not os.path.isfile(path):
            return {}
        try:
            return read_json(path, has_comments)
        except (OSError, ValueError) as error:
            self.broken.append((path, problem("bad-settings", format="JSON", cause=error)))
            return {}

    def add_skills(self, root: str, origin: str, prefix: str = "") -> None:
        real_root = os.path.realpath(root)
        for child in self.children(root):
            is_link = child.is_symlink()
            if is_link or child.is_dir():
                real = os.path.realpath(child.path) if is_link else f"{real_root}/{child.name}"
                self.add_skill(child.path, origin, prefix + child.name, real)

    def add_tree(self, root: str, origin: str, prefix: str = "", depth: int = 1) -> None:
        """The skills in a folder itself and up to `depth` folders below it, but for those behind a dot."""
        if self.watch(root) and os.path.isfile(f"{root}/SKILL.md"):
            self.add_skill(root, origin, prefix + os.path.basename(root))
        self._add_below(root, origin, prefix, depth, is_in_skill=False)

    def _add_below(self, folder: str, origin: str, prefix: str, depth: int, is_in_skill: bool) -> None:
        """Folders inside a skill are not watched: every message would pay for each of them."""
        if not self._is_first_visit(os.path.realpath(folder)):
            return
        for child in self.children(folder, is_watched=not is_in_skill):
            if child.name.startswith(".") or not (child.is_symlink() or child.is_dir()):
                continue
            is_skill, before = os.path.lexists(f"{child.path}/SKILL.md"), len(self.entries) + len(self.broken)
            if is_skill:
                self.add_skill(child.path, origin, prefix + child.name)
            if depth > 1 and os.path.isdir(child.path):
                self._add_below(child.path, origin, prefix, depth - 1, is_in_skill or is_skill)
            if len(self.entries) + len(self.broken) == before and not is_skill and not is_in_skill:
                self.add_skill(child.path, origin, prefix + child.name)  # Says why it is none.

    def add_skill(self, folder: str, origin: str, name: str, real_folder: str = "") -> None:
        path = f"{folder}/SKILL.md"
        if not self._add(name, origin, path, f"{real_folder or os.path.realpath(folder)}/SKILL.md", False):
            self.watch(path)
            if reason := _why_no_skill(folder):
                self.broken.append((folder, reason))

    def add_command(self, path: str, origin: str, name: str) -> None:
        if not self._add(name, origin, path, os.path.realpath(path), True):
            self.watch(path)

    def add_commands(self, path: str, origin: str, prefix: str = "", depth: int = 0) -> None:
        """Takes one command file, or a folder of them where ns/inner.md becomes ns:inner."""
        if path.endswith(".md") and not os.path.isdir(path):
            self.add_command(path, origin, prefix + os.path.basename(path)[:-3])
        elif depth and os.path.isfile(skill := f"{path}/SKILL.md"):
            # A skill among commands takes its folder's name, and the files beside it are not commands.
            self._add(prefix.removesuffix(":"), origin, skill, os.path.realpath(skill), False)
            self.watch(path)
        elif depth <= DEEPEST_COMMAND_FOLDER and self._is_first_visit(os.path.realpath(path)):
            for child in self.children(path):
                if child.name.endswith(".md"):
                    self.add_commands(child.path, origin, prefix, depth + 1)
                elif os.path.isdir(child.path):
                    self.add_commands(child.path, origin, f"{prefix}{child.name}:", depth + 1)

    def children(self, folder: str, is_watched: bool = True) -> list[os.DirEntry[str]]:
        if is_watched:
            self.watch(folder)
        try:
            with os.scandir(folder) as found:
                return sorted(found, key=lambda child: child.name)
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            self.broken.append((folder, problem("unreadable", cause=error.strerror)))
            return []

    def _add(self, name: str, origin: str, path: str, real_path: str, is_command: bool) -> bool:
        """False if there is no such file."""
        try:
            is_link = stat.S_ISLNK(os.lstat(path).st_mode)
        except OSError:
            return False
        if not (found := stamp(path)):
            return False
        # Two links to one file load once.
        if self._is_first_visit(os.path.realpath(path) if is_link else real_path):
            entry = Entry(name, origin, path, is_command, UNTAUGHT, found)
            if reason := self._take_name_from_frontmatter(entry) or self._fault_in_name(entry.name):
                self.watch(path)
                self.broken.append((path, reason))
            else:
                self.entries[entry.name] = entry
        return True

    def _take_name_from_frontmatter(self, entry: Entry) -> Problem:
        """Returns why the skill cannot load, or ""."""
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
        return problem("shadowed", name=name, path=self.entries[name].path) if name in self.entries else NO_PROBLEM

    def _is_first_visit(self, real_path: str) -> bool:
        is_first = real_path not in self._visited
        self._visited.add(real_path)
        return is_first


def _why_no_skill(folder: str) -> Problem:
    """Empty for a folder that was never meant as a skill."""
    if not os.path.exists(folder) or os.path.islink(f"{folder}/SKILL.md"):
        return problem("dangling-link")
    if not os.path.isdir(folder):
        return problem("link-to-file")
    if not os.access(folder, os.R_OK | os.X_OK):
        return problem("unreadable-folder")
    names = os.listdir(folder)
    if near := next((name for name in names if name.lower().startswith("skill.md")), ""):
        return problem("misnamed-skill-file", name=near)
    if os.path.basename(folder).startswith((".", "__")) or ".claude-plugin" in names:
        return NO_PROBLEM
    is_group = any(os.path.isfile(f"{folder}/{name}/SKILL.md") for name in names[:100])
    return problem("one-too-deep" if is_group else "no-skill-file")
