"""Walks skill and command folders, and notes every path whose change would alter the result."""

import os
import stat

from router.catalog.entry import UNTAUGHT, Entry, Stamp, stamp

DEEPEST_COMMAND_FOLDER = 8


class Scan:
    """The first entry under a name wins, so folders are added in the host's order of precedence."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.broken: list[tuple[str, str]] = []  # (path, reason)
        self.watched: dict[str, Stamp] = {}
        self.switches: dict[str, list[str]] = {}  # The host's settings that bar skills by name.
        self._visited: set[str] = set()

    def watch(self, path: str) -> Stamp:
        """Call before reading, so that a change made meanwhile shows next time."""
        return self.watched.setdefault(path, stamp(path))

    def add_skills(self, root: str, origin: str, prefix: str = "") -> None:
        real_root = os.path.realpath(root)
        for child in self.children(root):
            is_link = child.is_symlink()
            if is_link or child.is_dir():
                real = os.path.realpath(child.path) if is_link else f"{real_root}/{child.name}"
                self.add_skill(child.path, origin, prefix + child.name, real)

    def add_skill(self, folder: str, origin: str, name: str, real_folder: str = "") -> None:
        path = f"{folder}/SKILL.md"
        if not self._add(name, origin, path, f"{real_folder or os.path.realpath(folder)}/SKILL.md", False):
            self.watch(path)
            self.broken.append((folder, "no SKILL.md" if os.path.exists(folder) else "dangling link"))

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

    def children(self, folder: str) -> list[os.DirEntry[str]]:
        self.watch(folder)
        try:
            with os.scandir(folder) as found:
                return sorted(found, key=lambda child: child.name)
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            self.broken.append((folder, str(error.strerror)))
            return []

    def _add(self, name: str, origin: str, path: str, real_path: str, is_command: bool) -> bool:
        """False if there is no such file."""
        try:
            is_link = stat.S_ISLNK(os.lstat(path).st_mode)
        except OSError:
            return False
        if not (found := stamp(path)):
            return False
        if not name.isprintable():
            self.broken.append((path, "its name holds control characters"))
        elif not self._is_first_visit(os.path.realpath(path) if is_link else real_path):
            pass  # Two links to one file load once.
        elif name in self.entries:
            self.broken.append((path, f"shadowed by {self.entries[name].path}"))
        else:
            self.entries[name] = Entry(name, origin, path, is_command, UNTAUGHT, found)
        return True

    def _is_first_visit(self, real_path: str) -> bool:
        is_first = real_path not in self._visited
        self._visited.add(real_path)
        return is_first
