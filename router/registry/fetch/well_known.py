"""Sites that list their skills at /.well-known/agent-skills/index.json, or at the older /.well-known/skills/."""

import hashlib
from urllib.parse import quote, urljoin

from router.errors import UserError
from router.registry.fetch.tree import LARGEST_ARCHIVE, MOST_FILES, Denied, Tree, archive_tree, member_of
from router.registry.fetch.web import download
from router.registry.package import Package, folder_name
from router.storage.documents import parse_object
from router.storage.json_values import items, mapping, text, texts

SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
PLACES = ("/.well-known/agent-skills/index.json", "/.well-known/skills/index.json")
SECONDS = 45
LARGEST_INDEX = 20_000_000


class Site:
    def __init__(self, content: bytes, address: str, label: str) -> None:
        index = parse_object(content, f"The index of {label}")
        if index.get("$schema") not in (None, SCHEMA) or not isinstance(index.get("skills"), list):
            raise UserError(f'The index of {label} is of an unknown schema, or has no "skills" list.')
        self._address, self._label, self._has_digests = address, label, "$schema" in index
        listed = map(mapping, items(index["skills"]))
        self.skills = {text(skill["name"]): skill for skill in listed if folder_name(text(skill.get("name")))}

    def tree(self, wanted: str) -> tuple[str, Tree]:
        """The name of the skill that was asked for, or of the only one, and its files."""
        names = [name for name in self.skills if not wanted or folder_name(name) == folder_name(wanted)]
        if len(names) != 1:
            problem = f"has no skill named {wanted}" if wanted else "needs @SKILL after it"
            raise UserError(f"{self._label} {problem}. It lists: {', '.join(list(self.skills)[:30]) or 'nothing'}.")
        skill = self.skills[name := names[0]]
        if not self._has_digests:
            return name, self._loose_files(name, texts(skill.get("files")))
        content = self._get(text(skill.get("url")))
        if f"sha256:{hashlib.sha256(content).hexdigest()}" != text(skill.get("digest")).lower():
            raise Denied(f"what {self._label} sent for {name} does not match the digest in its index")
        if skill.get("type") not in ("skill-md", "archive"):
            raise UserError(f"{self._label} lists {name} with a type that is neither skill-md nor archive.")
        return name, archive_tree(content) if skill["type"] == "archive" else {"SKILL.md": member_of(content)}

    def _loose_files(self, name: str, paths: list[str]) -> Tree:
        if outside := next((path for path in paths if path.startswith("/") or ".." in path.split("/")), ""):
            raise Denied(f"the path {outside} leaves the skill's folder")
        tree: Tree = {}
        for path in paths:
            tree[path] = member_of(self._get(f"./{quote(name, safe='')}/{quote(path)}"))
            if len(paths) > MOST_FILES or sum(member.size for member in tree.values()) > LARGEST_ARCHIVE:
                raise Denied(f"it is oversize: over {MOST_FILES:,} files or {LARGEST_ARCHIVE >> 20} MiB")
        return tree

    def _get(self, relative: str) -> bytes:
        try:
            address = urljoin(self._address, relative)
        except ValueError as error:
            raise UserError(f"{self._label} lists {relative}, which is not a web address.") from error
        found = download(address, LARGEST_ARCHIVE, SECONDS) if relative else None
        if not found:
            raise UserError(f"{self._label} lists {relative or 'a skill with no url'}, but does not have it.")
        return found[0]


def open_site(package: Package) -> Site | None:
    """None if the site has no such index."""
    is_index = package.address.endswith("/index.json")
    for place in [""] if is_index else PLACES:
        found = download(package.address + place, LARGEST_INDEX, SECONDS)
        # Many sites answer any path with a web page.
        if found and not found[0].lstrip().startswith(b"<"):
            return Site(*found, package.source)
    return None
