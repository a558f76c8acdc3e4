"""One skill's files, fetched once and held in memory: these bytes are scanned, and these bytes are installed."""

import hashlib
import os
import posixpath
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from router.catalog.skill import LARGEST_FILE, Skill, parse_skill
from router.errors import UserError
from router.registry.fetch.git import git_tree
from router.registry.fetch.tree import MOST_FILES, NEVER_PACKAGED, Denied, Member, Tree, folder_tree
from router.registry.package import Package, folder_name
from router.storage.json_values import mapping, text

DEEPEST_SKILL = 7
_NOT_SEARCHED = {"dist", "build", *NEVER_PACKAGED}
# Where a repository keeps the skills that it publishes. Others may be examples or copies.
_USUAL_PLACES = (
    "",
    "skills",
    "skills/.curated",
    "skills/.experimental",
    "skills/.system",
    ".agents/skills",
    ".claude/skills",
)


@dataclass
class Bundle:
    skill: Skill
    names: tuple[str, ...]  # Its name, then that of the folder where it was found.
    commit: str
    place: str = ""  # Its folder in the source.
    files: dict[str, bytes] = field(default_factory=dict)
    executables: set[str] = field(default_factory=set)
    left_out: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return folder_name(self.names[0])

    @property
    def inner_names(self) -> list[str]:
        """Of the skills in its subfolders, which would be installed with it."""
        inner = {path: content for path, content in self.files.items() if path.endswith("/SKILL.md")}
        return [name for path, content in inner.items() for name in (path.split("/")[-2], _parsed(content).alias)]

    @cached_property
    def hashes(self) -> dict[str, str]:
        return {path: hashlib.sha256(content).hexdigest() for path, content in sorted(self.files.items())}

    @cached_property
    def hash(self) -> str:
        listing = [(path, digest, path in self.executables) for path, digest in self.hashes.items()]
        return hashlib.sha256(ascii(listing).encode()).hexdigest()


def fetch(package: Package, most_bytes: int, commit: str = "", host: str = "claude") -> Bundle:
    """`host` names the agent that the skill is for, since a repository may hold one build for each."""
    if package.kind == "folder":
        return _bundle(folder_tree(package.address), package, package.skill, "", most_bytes)
    if package.kind == "site" and not commit:
        return _from_site(package, most_bytes)
    return _from_git(package, most_bytes, commit)


def _from_git(package: Package, most_bytes: int, commit: str = "") -> Bundle:
    with git_tree(package, commit) as (tree, found):
        return _bundle(tree, package, package.skill, found, most_bytes)


def _from_site(package: Package, most_bytes: int) -> Bundle:
    from router.registry.fetch.web import Outage
    from router.registry.fetch.well_known import open_site

    try:
        site = open_site(package)
    except Outage as outage:
        if not package.path:
            raise
        # A git server may answer the search for an index with 401 or 403, or be reached only through a mirror.
        try:
            return _from_git(package, most_bytes)
        except Denied:
            raise
        except UserError as error:
            raise UserError(f"{outage}; and {error}") from error
    if not site:
        if not package.path:
            raise UserError(f"{package.source} has no well-known index of skills.")
        return _from_git(package, most_bytes)
    name, tree = site.tree(package.skill)
    if "SKILL.md" not in tree:
        raise UserError(f"{package} has no SKILL.md at its root.")
    bundle = _bundle(tree, package, "", "", most_bytes, name)
    if bundle.name != folder_name(name):
        raise UserError(f"{package.source} lists {name}, but the skill that it sent is named {bundle.name}.")
    return bundle


def _bundle(tree: Tree, package: Package, wanted: str, commit: str, most_bytes: int, listed_as: str = "") -> Bundle:
    folder, skill = _select(tree, package, wanted)
    own_name = listed_as or posixpath.basename(folder or package.path)
    bundle = Bundle(skill, (skill.alias or own_name, own_name), commit, folder)
    prefix = f"{folder}/" if folder else ""
    inside = {path.removeprefix(prefix): member for path, member in tree.items() if path.startswith(prefix)}
    _check_paths(inside)
    members = dict(_without_links(inside, bundle.left_out))
    if len(members) > MOST_FILES or sum(member.size for member in members.values()) > most_bytes:
        raise Denied(f"it is oversize: over {most_bytes >> 10:,} kB (scan.max_archive_kb) or {MOST_FILES:,} files")
    if not bundle.name:
        raise UserError(f"{package} is not a usable skill: its name has no letter or digit.")
    if not skill.described:
        raise UserError(f"{package} is not a usable skill: {skill.problem or 'SKILL.md has no description'}.")
    bundle.files = {path: member.read() for path, member in members.items()}
    bundle.executables = {path for path, member in members.items() if member.is_executable}
    return bundle


def _select(tree: Tree, package: Package, wanted: str) -> tuple[str, Skill]:
    """By the name in the frontmatter, ignoring case, as the skills CLI does; failing that, by the folder's."""
    folders = [
        posixpath.dirname(path)
        for path in tree
        if posixpath.basename(path) == "SKILL.md" and path.startswith(f"{package.subpath}/".lstrip("/"))
        if path.count("/") <= DEEPEST_SKILL and _NOT_SEARCHED.isdisjoint(path.split("/")[:-2])
    ]
    name = folder_name(wanted)

    def unlikeliness(folder: str) -> tuple[bool, bool, bool, int, str]:
        # Reading every skill of a large repository is slow, and the folder nearly always has the skill's name.
        has_other_name = bool(name) and folder_name(posixpath.basename(folder)) != name
        is_unusual = posixpath.dirname(folder) not in _USUAL_PLACES
        return has_other_name, folder != package.subpath, is_unusual, folder.count("/"), folder

    found: dict[str, tuple[str, Skill]] = {}
    for folder in sorted(folders, key=unlikeliness):
        skill = _read_skill(tree, folder)
        own = folder_name(skill.alias or posixpath.basename(folder or package.path))
        is_wanted = (own == name) if name else (folder == package.subpath)
        if is_wanted:
            return folder, skill
        if text(mapping(skill.keys.get("metadata")).get("internal")) != "true":
            found.setdefault(own, (folder, skill))
    by_folder = [pair for pair in found.values() if not name or folder_name(posixpath.basename(pair[0])) == name]
    if len(by_folder) == 1:
        return by_folder[0]
    if not found:
        raise UserError(f"{package} holds no SKILL.md.")
    problem = f"has no skill named {wanted}" if wanted else "holds several skills, so add @SKILL"
    raise UserError(f"{package.source} {problem}. It has: {', '.join(sorted(found)[:30])}.")


def _read_skill(tree: Tree, folder: str) -> Skill:
    path = posixpath.join(folder, "SKILL.md")
    member = tree.get(_target(path, tree[path])) if tree[path].kind == "link" else tree[path]
    if not member or member.kind != "file" or member.size > 4 * LARGEST_FILE:
        # It is still selected by its folder's name, so that the check of links or of size can say what is wrong.
        return Skill("")
    return _parsed(member.read())


def _parsed(content: bytes) -> Skill:
    return parse_skill(content.decode("utf-8-sig", "replace").replace("\r\n", "\n"))


def _check_paths(members: Tree) -> None:
    seen: dict[str, str] = {}
    for path in members:
        parts = path.split("/")
        if not path.isprintable() or "\\" in path or ":" in parts[0][:2] or {"", ".", ".."} & set(parts):
            raise Denied(f"the path {path} leaves the skill's folder, or cannot be written safely")
        if ".git" in (part.lower().rstrip(". ") for part in parts):
            raise Denied(f"{path} is git's own")
        # Where case is ignored, one of two such files would replace the other after the scan.
        if seen.setdefault(unicodedata.normalize("NFC", path).casefold(), path) != path:
            raise Denied(f"{path} differs from another of its files only in case")


def _target(path: str, link: Member) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), os.fsdecode(link.read())))


def _without_links(members: Tree, left_out: list[str]) -> Iterator[tuple[str, Member]]:
    """A link to a file or a folder of the package becomes a copy of it, so no link is ever installed."""
    if len(members) > MOST_FILES:
        yield from members.items()
        return
    files = {path: member for path, member in members.items() if member.kind == "file"}
    yield from files.items()
    for path, member in members.items():
        target = _target(path, member) if member.kind == "link" else ""
        if target.startswith(("/", "../")) or target == "..":
            raise Denied(f"the link {path} leaves the skill's folder")
        copies = [
            (path + other.removeprefix(target), files[other])
            for other in files
            if f"{other}/".startswith(f"{target}/")
        ]
        yield from copies
        if member.kind != "file" and not copies:
            left_out.append(path)
