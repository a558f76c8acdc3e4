"""The files of lines that a team shares in a project's .skill-matcher folder, and how they are read and edited."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field

from router.errors import UserError
from router.hosts.host import Host
from router.hosts.trust import Trust, require_inside
from router.storage import home
from router.storage.files import read_or_empty, read_text, remove, write_atomically
from router.system.paths import joinpath, realpath

LARGEST_FILE = 1_000_000
MOST_PROBLEMS = 3
_CONFLICT_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
# Each line stands alone, so git may keep both sides where two people have added to one file.
_ATTRIBUTES = ("muted.txt merge=union", "lessons/*.txt merge=union")

# Gives a line's item in its usual spelling, or raises ValueError with what is wrong with it.
Parser = Callable[[str], str]


@dataclass
class TeamFile:
    path: str
    lines: list[str] = field(default_factory=list)
    items: dict[int, str] = field(default_factory=dict)  # By position in `lines`.
    problems: list[str] = field(default_factory=list)

    def require_sound(self) -> None:
        if self.problems:
            raise UserError(f"{self.problems[0]} Nothing was changed.")

    def lines_with(self, wanted: set[str]) -> list[str]:
        """Holding exactly these items. New ones go in sorted order; comments and the other lines stay put."""
        new = sorted(wanted - set(self.items.values()), reverse=True)
        lines = []
        for position, line in enumerate(self.lines):
            item = self.items.get(position)
            while item and new and new[-1] < item and not _follows_comment(self.lines, position):
                lines.append(new.pop())
            if item is None or item in wanted:
                lines.append(line)
        return lines + new[::-1]


def _follows_comment(lines: list[str], position: int) -> bool:
    return position > 0 and lines[position - 1].lstrip().startswith("#")


def team_folder(host: Host) -> str:
    """It need not exist. Empty where there is no project, or where that folder is the user's own $SM_HOME."""
    folder = joinpath(host.checkout, ".skill-matcher")
    is_own = realpath(folder) == realpath(home())
    return folder if host.project_folders and not is_own else ""


def require_team_folder(host: Host) -> str:
    if folder := team_folder(host):
        return folder
    raise UserError(f"--project needs a project, and there is none at {host.project}. Run it in the project.")


def is_trusted(host: Host) -> bool:
    """A damaged record trusts nothing."""
    try:
        return Trust(host).is_trusted
    except UserError:
        return False


def where_written(host: Host) -> str:
    """A line for after a change to the team's files."""
    line = f"Commit {team_folder(host)} to share this."
    return line if is_trusted(host) else f"{line} It counts here once the project is trusted: sm trust."


def leaves_project(host: Host, path: str) -> str:
    """The problem, if a link on the way to the path leads elsewhere."""
    try:
        require_inside(host.checkout, path)
    except UserError:
        return f"{path} is not used: a link leads out of the project."
    return ""


def read_team_file(host: Host, path: str, parse: Parser) -> TeamFile:
    """A bad line is named, and the others count. A missing file is an empty one."""
    if problem := leaves_project(host, path):
        return TeamFile(path, problems=[problem])
    if not os.path.lexists(path):
        return TeamFile(path)
    try:
        text = read_text(path, LARGEST_FILE)
    except ValueError as error:
        return TeamFile(path, problems=[f"{path} cannot be read: {error}."])
    file = TeamFile(path, text.removesuffix("\n").split("\n") if text else [])
    for position, line in enumerate(file.lines):
        try:
            if item := _item_on(line, parse):
                file.items[position] = item
        except ValueError as error:
            if len(file.problems) < MOST_PROBLEMS:
                file.problems.append(f"{path}, line {position + 1}: {error}.")
    return file


def _item_on(line: str, parse: Parser) -> str:
    line = " ".join(line.split())
    if line.startswith(_CONFLICT_MARKERS):
        raise ValueError("a merge conflict is not resolved")
    if "\0" in line:
        raise ValueError("it is not UTF-8 text")
    return parse(line) if line and not line.startswith("#") else ""


def write_team_files(host: Host, changes: list[tuple[TeamFile, set[str]]]) -> None:
    """Gives each file these items. Every file is checked before any is written."""
    attributes = read_team_file(host, joinpath(require_team_folder(host), ".gitattributes"), str)
    attributes.require_sound()
    edits = {}
    for file, items in changes:
        file.require_sound()
        lines = file.lines_with(items)
        if lines != file.lines:
            edits[file.path] = _content(file.path, lines)
    missing = [line for line in _ATTRIBUTES if line not in attributes.items.values()]
    if missing and any(edits.values()):
        # They go first, since the last line wins: a choice of the team's own stands.
        edits[attributes.path] = _content(attributes.path, missing + attributes.lines)
    for path, content in edits.items():
        if content:
            write_atomically(path, content)
        else:
            remove(path)


def _content(path: str, lines: list[str]) -> bytes:
    if os.path.islink(path):  # A clone could aim it at any file of the project.
        raise UserError(f"{path} is a link, and only a plain file is edited. Nothing was changed.")
    ending = "\r\n" if b"\r\n" in read_or_empty(path) else "\n"
    content = "".join(line + ending for line in lines).encode(errors="replace")
    if len(content) > LARGEST_FILE:
        raise UserError(f"{path} would be larger than {LARGEST_FILE // 1_000_000} MB. Nothing was changed.")
    return content
