"""Sites that list their skills at /.well-known/agent-skills/index.json, or at the older /.well-known/skills/."""

import hashlib
from dataclasses import dataclass
from urllib.parse import quote, urljoin

from router.errors import UserError
from router.registry.fetch.archive import LARGEST_ARCHIVE, archive_tree
from router.registry.fetch.choice import listed
from router.registry.fetch.credentials import origin_of, without_secrets
from router.registry.fetch.tree import MOST_FILES, Denied, Tree, member_of, shown
from router.registry.fetch.web import Outage, download
from router.registry.package import Package, folder_name
from router.storage.documents import parse_object
from router.storage.json_values import items, mapping, text, texts

SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
PLACES = ("/.well-known/agent-skills/index.json", "/.well-known/skills/index.json")
SECONDS = 45
LARGEST_INDEX = 20_000_000
# Object stores and firewalls answer so for a path that they do not have.
_MAY_MEAN_MISSING = (400, 401, 403)


@dataclass
class Site:
    address: str  # Of its index, with any credentials.
    label: str
    has_digests: bool
    entries: list[dict[str, object]]

    @property
    def skills(self) -> dict[str, dict[str, object]]:
        return {text(entry["name"]): entry for entry in self.entries}

    def tree(self, wanted: str) -> tuple[str, Tree]:
        """The name of the skill that was asked for, or of the only one, and its files."""
        entry = self._entry(wanted)
        name = text(entry["name"])
        if not self.has_digests:
            return name, self._loose_files(name, texts(entry.get("files")))
        if entry.get("type") not in ("skill-md", "archive"):
            raise UserError(f"{self.label} lists {shown(name)} with a type that is neither skill-md nor archive.")
        content = self._get(text(entry.get("url")))
        if f"sha256:{hashlib.sha256(content).hexdigest()}" != text(entry.get("digest")).lower():
            raise Denied(f"what {self.label} sent for {shown(name)} does not match the digest in its index")
        if entry["type"] == "archive":
            return name, archive_tree(content)
        return name, {"SKILL.md": member_of(content)}

    def _entry(self, wanted: str) -> dict[str, object]:
        matching = [entry for entry in self.entries if text(entry["name"]) == wanted]
        if not matching:
            name = folder_name(wanted)
            matching = [entry for entry in self.entries if not wanted or folder_name(text(entry["name"])) == name]
        if matching and all(entry == matching[0] for entry in matching):
            return matching[0]
        if not wanted:
            problem = "needs @SKILL after it"
        elif matching:
            problem = f"has {len(matching)} different skills named {shown(wanted)}"
        else:
            problem = f"has no skill named {shown(wanted)}"
        names = [text(entry["name"]) for entry in matching or self.entries]
        raise UserError(f"{self.label} {problem}. It lists: {listed(names)}.")

    def _loose_files(self, name: str, paths: list[str]) -> Tree:
        for path in paths:
            if path.startswith("/") or ".." in path.split("/"):
                raise Denied(f"the path {shown(path)} leaves the skill's folder")
        tree: Tree = {}
        size = 0
        for path in paths:
            relative = f"./{quote(name, safe='', errors='replace')}/{quote(path, errors='replace')}"
            tree[path] = member_of(self._get(relative))
            size += tree[path].size
            if len(paths) > MOST_FILES or size > LARGEST_ARCHIVE:
                raise Denied(f"it is oversize: over {MOST_FILES:,} files or {LARGEST_ARCHIVE >> 20} MiB")
        return tree

    def _get(self, relative: str) -> bytes:
        if not relative:
            raise UserError(f"{self.label} lists a skill with no url.")
        label = shown(without_secrets(relative))
        try:
            address = self._absolute(relative)
        except ValueError:
            raise UserError(f"{self.label} lists {label}, which is not a web address.") from None
        found = download(address, LARGEST_ARCHIVE, SECONDS, label=f"{label}, which {self.label} lists,")
        if not found:
            raise UserError(f"{self.label} lists {label}, but does not have it.")
        return found[0]

    def _absolute(self, relative: str) -> str:
        """The index's login and query go with it only to the index's own server."""
        address = urljoin(self.address, relative)
        if origin_of(address) != origin_of(self.address):
            return address
        index, mark, query = self.address.partition("?")
        address = "/".join(index.split("/")[:3] + address.split("/")[3:])
        return address if "?" in address else address + mark + query


def open_site(package: Package) -> Site | None:
    """None if the site has no such index."""
    base, mark, query = package.address.partition("?")
    places = ("",) if base.endswith("/index.json") else PLACES
    refusals = []
    for place in places:
        try:
            found = download(base + place + mark + query, LARGEST_INDEX, SECONDS)
        except Outage as outage:
            if outage.status not in _MAY_MEAN_MISSING:
                raise
            refusals.append(outage)
            continue
        # Many sites answer any path with a web page.
        if found and not found[0].lstrip().startswith(b"<"):
            return _parse_site(*found, package.source)
    if refusals:
        raise refusals[0]
    return None


def _parse_site(content: bytes, address: str, label: str) -> Site:
    index = parse_object(content, f"The index of {label}")
    if index.get("$schema") not in (None, SCHEMA) or not isinstance(index.get("skills"), list):
        raise UserError(f'The index of {label} is of an unknown schema, or has no "skills" list.')
    entries = [entry for entry in map(mapping, items(index["skills"])) if folder_name(text(entry.get("name")))]
    return Site(address, label, "$schema" in index, entries)
