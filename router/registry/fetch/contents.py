"""The files that a skill's folder comes to, with a copy in place of each link and submodule."""

import os
import posixpath
import unicodedata
from dataclasses import dataclass, field

from router.registry.fetch.tree import MOST_FILES, Denied, Member, Tree, mount, shown, under
from router.system.files import can_be_named

MOST_HOPS = 40
LONGEST_TARGET = 4_096


@dataclass
class Contents:
    files: Tree = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)

    @property
    def count(self) -> int:
        return len(self.files) + len(self.left_out)

    def is_within(self, most_bytes: int) -> bool:
        return self.count <= MOST_FILES and sum(member.size for member in self.files.values()) <= most_bytes


def contents_of(tree: Tree, folder: str) -> Contents:
    """Stops once it has more than MOST_FILES, since links to folders can multiply without end."""
    contents = Contents()
    # Each is a path in the skill, the path in the source, and the links that led there.
    waiting: list[tuple[str, str, tuple[str, ...]]] = [
        (path, posixpath.join(folder, path), ()) for path in under(tree, folder)
    ]
    while waiting and contents.count <= MOST_FILES:
        path, origin, links = waiting.pop()
        _check_path(path)
        target = _target(tree, origin, folder, path)
        member = tree.get(target or "")
        if member and member.kind == "file":
            contents.files[path] = member
            continue
        is_loop = origin in links or len(links) > MOST_HOPS or _holds(target or "", origin)
        inside = {} if target is None or is_loop else under(tree, target)
        if not inside:
            contents.left_out.append(path)
        waiting += [(f"{path}/{inner}", f"{target}/{inner}", (*links, origin)) for inner in inside]
    _check_clashes(list(contents.files))
    return Contents(dict(sorted(contents.files.items())), sorted(contents.left_out))


def _holds(folder: str, path: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def _target(tree: Tree, origin: str, folder: str, path: str) -> str | None:
    """Where a member of the skill's folder leads, or None if nowhere."""
    target = resolve(tree, origin)
    if target is None:
        return None
    if target.startswith("/"):
        # One that leads nowhere here is left over from its author's machine. Looking up //host would call it.
        if target.startswith("//") or not os.path.exists(target):
            return None
        raise Denied(f"the link {shown(path)} leaves the package")
    if target == "..":
        raise Denied(f"the link {shown(path)} leaves the package")
    if folder and _holds(target, folder):
        raise Denied(f"the link {shown(path)} leads to a folder that holds the skill itself")
    return target


def resolve(tree: Tree, path: str) -> str | None:
    """The path with its links followed: absolute or ".." if they leave the source, and None if they never end."""
    reached: list[str] = []
    ahead = path.split("/")
    hops = 0
    while ahead:
        part = ahead.pop(0)
        if part == "..":
            if not reached:
                return ".."
            reached.pop()
        elif part not in ("", "."):
            here = "/".join([*reached, part])
            member = tree.get(here, Member("folder"))
            if member.kind == "submodule":
                mount(tree, here)
            if member.kind != "link":
                reached.append(part)
                continue
            hops += 1
            if hops > MOST_HOPS or member.size > LONGEST_TARGET:
                return None
            target = os.fsdecode(member.read())
            if posixpath.isabs(target):
                return target
            ahead = target.split("/") + ahead
    return "/".join(reached)


def _check_path(path: str) -> None:
    parts = path.split("/")
    if not path.isprintable() or "\\" in path or ":" in parts[0][:2] or {"", ".", ".."} & set(parts):
        raise Denied(f"the path {shown(path)} leaves the skill's folder, or cannot be written safely")
    if ".git" in (part.lower().rstrip(". ") for part in parts):
        raise Denied(f"{shown(path)} is git's own")
    if not all(map(can_be_named, parts)):
        raise Denied(f"{shown(path)} is a name that this system keeps for itself, or would change")


def _check_clashes(paths: list[str]) -> None:
    """Where case is ignored, one of two such files would replace the other after the scan."""
    seen: set[str] = set()
    for path in sorted(paths, key=lambda path: (path.count("/"), path)):
        folded = unicodedata.normalize("NFC", path).casefold()
        if folded in seen:
            raise Denied(f"{shown(path)} differs from another of its files only in case")
        if any(folded[:end] in seen for end, character in enumerate(folded) if character == "/"):
            raise Denied(f"{shown(path)} lies inside another of its files")
        seen.add(folded)
