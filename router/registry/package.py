"""What a package is called, however it is spelled. The hook reads this too, so it does without re and urllib."""

import os

from router.errors import UserError

GITHUB = "github.com"
_SCHEMES = ("https", "http", "ssh", "git", "file")
_FORMS = (
    "Give owner/repo@skill, a git URL, a site with a well-known index, or a local folder; sm find looks for one."
)
_PLAIN = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-")


class Package:
    def __init__(self, kind: str, address: str, host: str, path: str) -> None:
        self.kind = kind  # "git", "folder", or "site", which may turn out to be a git server.
        self.address = address  # What is fetched, with any credentials.
        self.host = host  # These two are in lower case, for comparing.
        self.path = path
        self.skill = ""
        self.subpath = ""
        self.ref = ""

    @property
    def source(self) -> str:
        """Safe to show and to store."""
        if self.address.lower() == f"https://{GITHUB}/{self.path}":
            return self.address[len(f"https://{GITHUB}/") :]
        scheme, _, rest = self.address.partition("://")
        authority, slash, path = rest.partition("/")
        login, at, server = authority.rpartition("@")
        # Over ssh the user's name is part of the address. Over HTTP it may be a token.
        user = "" if scheme.lower() in ("http", "https") else login.partition(":")[0] + at
        return f"{scheme}://{user}{server}{slash}{path}" if rest else self.address

    @property
    def publisher(self) -> str:
        if self.host == GITHUB:
            return self.path.partition("/")[0]
        return "/".join([self.host, *self.path.split("/")[:-1][:1]]) if self.host else "local"

    @property
    def original(self) -> "Package":
        """The GitHub repository that this may be a mirror of, going by how its address ends."""
        path = "/".join(self.path.split("/")[-2:])
        return self if self.kind == "folder" else Package("git", f"https://{GITHUB}/{path}", GITHUB, path)

    @property
    def identity(self) -> str:
        """Equal for two spellings of one package."""
        return self.identity_as(self.skill)

    def identity_as(self, skill: str) -> str:
        return f"{self.host}/{self.path}@{folder_name(skill)}"

    def __str__(self) -> str:
        place = f"{self.source}/{self.subpath}" if self.subpath else self.source
        return place + (f"@{self.skill}" if self.skill else "") + (f"#{self.ref}" if self.ref else "")


def folder_name(name: str) -> str:
    """The folder that a skill is installed in, as the skills CLI names it."""
    kept = "".join(c if c in _PLAIN and c != "-" else " " for c in name.lower())
    return "-".join(kept.split()).strip(".-")[:100]


def parse_package(spec: str) -> Package:
    """A local folder is a path (./x, /x, ~/x), or a name that exists here and is not owner/repo@skill."""
    spec = spec.strip()
    if not spec or not spec.isprintable() or spec.startswith("-") or "::" in spec.partition("/")[0]:
        raise UserError(f"{spec[:200]!r} is not a package. {_FORMS}")
    if not is_registry_name(spec) and os.path.exists(os.path.expanduser(spec)):
        return _folder(spec)
    return parse_name(spec)


def parse_name(spec: str) -> Package:
    """Without looking at the disk, so that no folder here can stand in for a registry's package."""
    place, _, ref = _without_page_state(spec).partition("#")
    ref, _, skill = ref.partition("@")
    before, _, after = place.rpartition("@")
    if before and not skill and "/" not in after and not _is_login(before, after):
        place, skill = before, after
    package = _folder(place) if place.startswith(("/", ".", "~")) else _remote(place)
    package.skill, package.ref = skill or package.skill, ref or package.ref
    if package.ref and (package.ref[0] in "-+" or not _PLAIN.issuperset(package.ref.replace("/", ""))):
        raise UserError(f"{package.ref} is not the name of a branch, a tag or a commit.")
    return package


def _without_page_state(spec: str) -> str:
    """A browser's ?tab=readme-ov-file, ?plain=1 or #L3 says how GitHub showed a page, and not what to fetch."""
    if not spec.lower().replace("://www.", "://", 1).startswith(f"https://{GITHUB}/"):
        return spec
    page, at, skill = spec.partition("@")
    has_ref = page.split("/")[5:6] in (["tree"], ["blob"])
    return (page.partition("#")[0] if has_ref else page).partition("?")[0] + at + skill


def _is_login(before: str, after: str) -> bool:
    """Whether an @ is that of git@host:repository or of https://user:token@host, and so names no skill."""
    _, is_url, authority = before.rpartition("://")
    if "/" in authority:
        return False
    if is_url:
        return ":" in authority and not authority.rpartition(":")[2].isdigit()
    return ":" in after and "." not in before and ":" not in before


def _folder(place: str) -> Package:
    path = os.path.realpath(os.path.expanduser(place))
    path = os.path.dirname(path) if os.path.basename(path) == "SKILL.md" else path
    return Package("folder", path, "", path.strip("/").lower())


def _remote(place: str) -> Package:
    place = place.removeprefix("github:").removeprefix("git+")
    scheme, is_url, rest = place.partition("://")
    first = place.partition("/")[0]
    if is_url and scheme.lower() not in _SCHEMES:
        raise UserError(f"{scheme}: addresses are not supported. {_FORMS}")
    if not is_url and ":" in first and not first.rpartition(":")[2].isdigit():
        scheme, rest = "ssh", place.replace(":", "/", 1)  # git@host:owner/repo
    elif not is_url:
        is_host = "." in first or ":" in first
        is_loopback = first.partition(":")[0] in ("localhost", "127.0.0.1")
        scheme, rest = "http" if is_loopback else "https", place if is_host else f"{GITHUB}/{place}"
        place = f"{scheme}://{rest}"
    authority, _, path = rest.partition("/")
    host = authority.rpartition("@")[2].lower().partition(":")[0].rstrip(".").removeprefix("www.")
    parts = _segments(path)
    if host == "skills.sh" and len(parts) > 1:  # The registry's page for owner/repo/skill.
        package = _on_github("https", GITHUB, parts[:2], True)
        package.skill = "".join(parts[2:3])
        return package
    if not _PLAIN.issuperset(host) and not ("[" in host and "]" in authority):
        raise UserError(f"{host} is not the name of a host. {_FORMS}")
    if host in (GITHUB, f"ssh.{GITHUB}"):
        return _on_github(scheme.lower(), authority, parts, bool(is_url))
    is_git = scheme.lower() not in ("http", "https") or path.rstrip("/").lower().endswith(".git")
    return Package(
        "git" if is_git else "site", place.rstrip("/"), host, "/".join(parts).lower().removesuffix(".git")
    )


def _segments(path: str) -> list[str]:
    if "%" in path:
        from urllib.parse import unquote

        path = unquote(path)
    parts = [part for part in path.split("/") if part]
    if ".." in parts or "." in parts or "?" in path or "\\" in path:
        raise UserError(f"A package's address cannot hold ., .., ? or a backslash: {path[:200]}")
    return parts


def _on_github(scheme: str, authority: str, parts: list[str], is_url: bool) -> Package:
    if len(parts) < 2 or not _PLAIN.issuperset(parts[0] + parts[1]):
        raise UserError(f"{'/'.join(parts)[:200]} is not a package, and no such folder exists. {_FORMS}")
    owner, repository, *inside = parts
    repository = repository[:-4] if repository.lower().endswith(".git") else repository
    is_plain = scheme in ("http", "https") and "@" not in authority
    server = f"https://{GITHUB}/" if is_plain else f"{scheme}://{authority}/"
    if scheme == "ssh" and not is_url:
        server = f"{authority}:"  # As it was written, since an insteadOf rule may name it.
    address = f"{server}{owner}/{repository if is_plain else parts[1]}"
    package = Package("git", address, GITHUB, f"{owner}/{repository}".lower())
    if inside[:1] in (["tree"], ["blob"]) and len(inside) > 1:  # As copied from a browser.
        package.ref, inside = inside[1], inside[2:]
    package.subpath = "/".join(inside).removesuffix("SKILL.md").strip("/")
    return package


def is_registry_name(spec: str) -> bool:
    """Whether a registry's `pkg` is owner/repo@skill or host.tld@skill, and so is neither a path nor a command."""
    place, _, skill = spec.partition("@")
    parts = place.split("/")
    is_place = len(parts) > 1 or "." in place
    are_plain = all(part and part[0] not in "-" and part.strip(".") and _PLAIN.issuperset(part) for part in parts)
    is_skill = skill[:1].isalnum() and _PLAIN.issuperset(skill.replace(" ", "").replace(":", ""))
    return is_place and are_plain and is_skill and place[0] != "." and len(spec) < 250
