"""What a package is called, however it is spelled."""

import os
import re
import unicodedata
from urllib.parse import parse_qs, quote, unquote

from router.errors import UserError
from router.system.paths import expanduser, joinpath, realpath
from router.text import quoted, without_login

GITHUB = "github.com"
LONGEST_SPEC = 4_000
LONGEST_SKILL_NAME = 64  # As in the Agent Skills specification.
MOST_BYTES_IN_A_NAME = 100  # A Chinese character says as much as several letters do.
MOST_WORDS_IN_A_NAME = 10
LONGEST_FOLDER_NAME = 100
MOST_BYTES_IN_A_FOLDER_NAME = 200

_WEB = ("https", "http")
_SCHEMES = (*_WEB, "ssh", "git", "file")
_FORMS = "Give owner/repo@skill, a git URL, a site with a well-known index, or ./folder; sm find looks for one."
_BAD_LOGIN = "its host cannot be read (in a login, write / ? # @ as %2F %3F %23 %40)"

_DRIVE = re.compile(r"[A-Za-z]:[/\\]")
_LOCAL = re.compile(rf"[/\\~]|\.\.?(?:[/\\@]|$)|{_DRIVE.pattern}")
_HOST = r"(?:\w[\w.-]*|\[[0-9A-Fa-f:.]+\])"
_SERVER = re.compile(rf"({_HOST})(?::\d*)?", re.ASCII)
_EVIDENT_SERVER = re.compile(r"(?:[\w.-]+\.[A-Za-z]{2,}|\d+(?:\.\d+){3}|localhost|\[.*\])(?::\d+)?", re.ASCII)
_END_OF_A_LOGIN = re.compile(rf"[^/]@{_EVIDENT_SERVER.pattern}/", re.ASCII)
_SCP = re.compile(rf"((?:\w[\w.-]*@)?{_HOST}):(?!\d+(?:/|$)|[^/]*@)(.*)", re.ASCII)  # git@host:owner/repo
_OWNER_AND_REPOSITORY = re.compile(r"\w[\w-]*/(?!\.+$)[\w.-]+", re.ASCII)
_REGISTRY_PLACE = re.compile(r"(?=.*[./])(?=.{,100}$)\w[\w.-]*(?:/(?!-)[\w.-]+){,3}", re.ASCII)
_NOT_IN_A_REF = re.compile(r"^[-+/]|[\s~^:?*\[\\]|\.\.|@\{")
# Unicode counts these as letters or marks, but they show nothing.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)

# Where a repository's address ends. On a page, as copied from a browser, a ref comes before the path.
_VIEW = r"(?:tree|blob|blame|raw(?=/.*/SKILL\.md$))"
_GITHUB_PAGE = re.compile(rf"([^/]+/[^/]+)/{_VIEW}/(.+)")
_GITLAB_PAGE = re.compile(rf"(.+?)/-/{_VIEW}/(.+)")
_RAW_FILE = re.compile(r"([^/]+/[^/]+)/(.+/SKILL\.md)")
_GITHUB_PATH = re.compile(r"([^/]+/[^/]+)/(.+)")
_MARKED_PATH = re.compile(r"(.+?)(?://|(?<=[^/]\.git)/(?!-/))(.+)")


class Package:
    def __init__(self, kind: str, address: str, host: str, path: str) -> None:
        self.kind = kind  # "git", "folder", or "site", which may turn out to be a git server.
        self.address = address  # What is fetched, with any credentials.
        self.host = host  # These two are in lower case, for comparing.
        self.path = path
        self.skill = ""
        self.subpath = ""
        self.ref = ""
        # A page's URL does not say where a branch with slashes ends, so `subpath` may still hold part of it.
        self.is_page = False

    @property
    def source(self) -> str:
        """Safe to show and to store."""
        if self.kind == "folder":
            return self.address
        return without_login(self.address).removeprefix(f"https://{GITHUB}/")

    @property
    def publisher(self) -> str:
        if not self.host:
            return "local"
        owner, has_owner, _ = self.path.partition("/")
        if self.host == GITHUB:
            return owner
        return f"{self.host}/{owner}" if has_owner else self.host

    @property
    def original(self) -> "Package":
        """The GitHub repository that this may be a mirror of, going by how its address ends."""
        if self.kind == "folder":
            return self
        path = "/".join(self.path.split("/")[-2:])
        return Package("git", f"https://{GITHUB}/{path}", GITHUB, path)

    @property
    def identity(self) -> str:
        """Equal for two spellings of one package."""
        return self.identity_as(self.skill)

    def identity_as(self, skill: str) -> str:
        return f"{self.host}/{self.path}@{folder_name(skill)}"

    def __str__(self) -> str:
        """Holds no credential and no sentence of a publisher's, and parses back to this package."""
        spelling = self._place()
        if self.skill:
            plain = self.skill if is_skill_name(self.skill) else folder_name(self.skill)
            spelling += f"@{plain or _escaped(self.skill[:LONGEST_SKILL_NAME])}"
        elif "@" in os.path.basename(spelling) and self.kind == "folder":
            spelling += "/"
        if self.ref and not self.is_page:
            spelling += f"#{_escaped(self.ref)}"
        return spelling

    def _place(self) -> str:
        if self.is_page:
            view = "tree" if self.host == GITHUB else "-/tree"
            return f"{self.source}/{view}/{_escaped(self.ref)}/{_escaped(self.subpath)}".rstrip("/")
        if not self.subpath:
            return self.source
        if self.kind == "folder":
            return joinpath(self.source, self.subpath)
        is_plain = self.host == GITHUB and not _GITHUB_PAGE.fullmatch(f"{self.path}/{self.subpath}")
        separator = "/" if is_plain else "//"
        return f"{self.source}{separator}{_escaped(self.subpath)}"


def _escaped(text: str) -> str:
    return "".join(c if not c.isascii() and _is_in_a_word(c) else quote(c, errors="replace") for c in text)


def _is_in_a_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN" and not _INVISIBLE.match(character)


def folder_name(name: str) -> str:
    """The folder that a skill is installed in: as the skills CLI names it, but with the letters of every script."""
    lowered = unicodedata.normalize("NFKC", name[:LONGEST_SPEC]).lower()
    kept = "".join(c if c in "._" or _is_in_a_word(c) else " " for c in unicodedata.normalize("NFKC", lowered))
    joined = "-".join(kept.split()).strip(".-")[:LONGEST_FOLDER_NAME]
    return joined.encode()[:MOST_BYTES_IN_A_FOLDER_NAME].decode(errors="ignore").rstrip(".-")


def is_skill_name(name: str) -> bool:
    """A few words in any script, joined by . _ : or -."""
    if len(name) > LONGEST_SKILL_NAME or not name[:1].isalnum():
        return False
    words = re.split(r"[._:-]+", name)
    if len(words) > MOST_WORDS_IN_A_NAME or not all(map(_is_in_a_word, "".join(words))):
        return False
    return len(name.encode()) <= MOST_BYTES_IN_A_NAME


def is_registry_name(spec: str) -> bool:
    """Whether a registry's `pkg` is owner/repo@skill or host.tld@skill, and so no path, command or sentence."""
    place, _, skill = spec.partition("@")
    if not _REGISTRY_PLACE.fullmatch(place) or not is_skill_name(skill):
        return False
    if _OWNER_AND_REPOSITORY.fullmatch(place):
        return True
    try:
        return parse_name(spec).skill == skill
    except UserError:
        return False


def parse_package(spec: str) -> Package:
    """As a user types it. Only a path names a local folder: ./x, ../x, ., /x, ~/x or C:\\x."""
    spec = spec.strip()
    path = expanduser(spec)
    if os.path.isabs(path) and os.path.exists(path):  # Then an @ is part of the folder's name.
        return _folder(spec)
    try:
        return parse_name(spec)
    except UserError as error:
        if spec.isprintable() and os.path.isdir(spec.partition("@")[0]):
            raise UserError(f"{spec} is not a package. For the folder of that name, write ./{spec}") from error
        raise


def parse_name(spec: str) -> Package:
    """Nothing on the disk decides what a name means, so no folder can stand in for a package."""
    if not spec or len(spec) > LONGEST_SPEC or not spec.isprintable():
        raise _refusal(spec, "it is empty, too long, or holds a character that cannot be printed")
    if _LOCAL.match(spec):
        return _folder_and_skill(spec)
    name, _, fragment = spec.removeprefix("github:").removeprefix("git+").partition("#")
    place, skill = _split_skill(name)
    package = _remote(place)
    ref, _, skill_after_ref = fragment.partition("@")
    if "/" in skill_after_ref:
        raise _refusal(spec, _BAD_LOGIN)
    is_from_a_browser = "://" in place and (package.is_page or "?" in place)
    is_anchor = is_from_a_browser and not skill  # Such as #L3 or #usage.
    if ref and not is_anchor:
        package.ref = unquote(ref)
        package.is_page = False
    package.skill = unquote(skill_after_ref or skill) or package.skill
    if _NOT_IN_A_REF.search(package.ref) or not package.ref.isprintable():
        raise UserError(f"{quoted(package.ref, 100)} is not the name of a branch, a tag or a commit.")
    return package


def _refusal(spec: str, reason: str) -> UserError:
    # In what cannot be parsed, there is no telling which part is a password.
    shown = "That address" if re.search("[:@?]", spec) else quoted(spec, 200)
    return UserError(f"{shown} is not a package: {reason}. {_FORMS}")


def _folder_and_skill(spec: str) -> Package:
    place, at, skill = spec.rpartition("@")
    if not at or re.search(r"[/\\]", skill):
        return _folder(spec)
    package = _folder(place)
    package.skill = skill
    return package


def _folder(place: str) -> Package:
    path = expanduser(place)
    is_of_another_system = _DRIVE.match(path) and not os.path.isabs(path)
    if not is_of_another_system:
        path = realpath(path)
    if os.path.basename(path) == "SKILL.md":
        path = os.path.dirname(path)
    return Package("folder", path, "", path.strip("/").lower())


def _split_skill(name: str) -> tuple[str, str]:
    place, _, skill = name.rpartition("@")
    if not place or "/" in skill or _is_login(place, skill):
        return name, ""
    return place, skill


def _is_login(before: str, after: str) -> bool:
    """Whether the last @ is that of git@host:repository or of https://token@host, and so names no skill."""
    _, is_url, authority = before.rpartition("://")
    if re.search("[/?]", authority):
        return False
    server = authority.rpartition("@")[2]
    if is_url and not _SERVER.fullmatch(server):
        return True
    if not is_url and ":" in after and not re.search("[.:]", before):
        return True
    if _EVIDENT_SERVER.fullmatch(server.partition(":")[0]):
        return False
    return bool(_EVIDENT_SERVER.fullmatch(re.split("[:?]", after)[0]))


def _remote(place: str) -> Package:
    location, _, query = place.partition("?")
    scheme, authority, path = _split_address(location)
    server = _SERVER.fullmatch(authority.rpartition("@")[2])
    if scheme not in _SCHEMES:
        raise _refusal(place, f"only {', '.join(_SCHEMES)} addresses are supported")
    is_local = scheme == "file" and not authority
    if not (server or is_local) or (scheme not in _WEB and authority.startswith("-")):
        raise _refusal(place, _BAD_LOGIN if ":" in place else "it starts with neither an owner nor a host")
    if re.search(r"(?:^|/)\.\.?(?:/|$)|\\", unquote(path)) or not unquote(path).isprintable():
        raise _refusal(place, "its path holds ., .., a backslash or a character that cannot be printed")
    host = server[1].lower().rstrip(".").removeprefix("www.") if server else ""
    if host == "skills.sh" and "/" in path.strip("/"):
        return _of_registry_page(path.strip("/"))
    if host == "raw.githubusercontent.com" and (raw := _RAW_FILE.fullmatch(path)):
        host, path = GITHUB, f"{raw[1]}/blob/{raw[2]}"
    if host == f"ssh.{GITHUB}":
        host = GITHUB

    repository, inside, is_page = _split_path(path.strip("/"), scheme, host)
    root = _root_of(location, scheme, authority, path)
    if host == GITHUB:
        package = _on_github(repository, scheme, authority, root)
    else:
        package = _elsewhere(repository, scheme, host, root)
    if package.kind == "site" and query and not inside:
        package.address += f"?{query}"  # It may be a token that the site asks for.
    if is_page and parse_qs(query).get("ref_type") == ["tags"]:
        inside = f"refs/tags/{inside}"
    _set_inside(package, unquote(inside), is_page)
    return package


def _split_address(location: str) -> tuple[str, str, str]:
    """The scheme, the login with the host, and the path."""
    scheme, is_url, rest = location.partition("://")
    if not is_url:
        if scp := _SCP.fullmatch(location):
            return "ssh", scp[1], scp[2]
        server = location.partition("/")[0].rpartition("@")[2]
        if not re.search("[.:]", server):
            return "https", GITHUB, location
        is_loopback = server.partition(":")[0] in ("localhost", "127.0.0.1")
        scheme = "http" if is_loopback else "https"
        rest = location
    authority, _, path = rest.partition("/")
    return scheme.lower(), authority, path


def _root_of(location: str, scheme: str, authority: str, path: str) -> str:
    """What stands before the repository, as it was written, since an insteadOf rule may name it."""
    is_scp = scheme == "ssh" and "://" not in location
    root = f"{authority}:" if is_scp else f"{scheme}://{authority}/"
    return f"{root}/" if path.startswith("/") and scheme not in _WEB else root


def _split_path(path: str, scheme: str, host: str) -> tuple[str, str, bool]:
    """The repository, what is named inside it, and whether that starts with a ref."""
    if host == GITHUB:
        page, folder = _GITHUB_PAGE.fullmatch(path), _GITHUB_PATH.fullmatch(path)
    else:
        page, folder = _GITLAB_PAGE.fullmatch(path) or _GITHUB_PAGE.fullmatch(path), _MARKED_PATH.fullmatch(path)
    if page and (scheme in _WEB or host == GITHUB) and "//" not in page[1]:
        return page[1], page[2], True
    if folder:
        return folder[1], folder[2], False
    return path, "", False


def _of_registry_page(path: str) -> Package:
    """skills.sh/owner/repo/skill."""
    parts = path.split("/")
    package = _on_github("/".join(parts[:2]), "https", GITHUB, "")
    if len(parts) > 2:
        package.skill = unquote(parts[2])
    return package


def _on_github(repository: str, scheme: str, authority: str, root: str) -> Package:
    name = re.sub(r"(?i)\.git$", "", unquote(repository))
    if not _OWNER_AND_REPOSITORY.fullmatch(name):
        raise _refusal(name, "it names no owner/repo")
    if scheme not in _WEB:
        return Package("git", root + repository, GITHUB, name.lower())
    login, at, _ = authority.rpartition("@")
    return Package("git", f"https://{login}{at}{GITHUB}/{name}", GITHUB, name.lower())


def _elsewhere(repository: str, scheme: str, host: str, root: str) -> Package:
    if scheme != "file" and _END_OF_A_LOGIN.search(repository):  # Of a password that holds a slash.
        raise _refusal(root, _BAD_LOGIN)
    if scheme == "ssh" and repository.startswith(("-", ":")):
        raise _refusal(root, "git would take it for an option or a program")
    path = unquote(repository).lower()
    kind = "site" if scheme in _WEB and not path.endswith(".git") else "git"
    return Package(kind, (root + repository).rstrip("/"), host, path.removesuffix(".git"))


def _set_inside(package: Package, inside: str, is_page: bool) -> None:
    parts = [part for part in inside.split("/") if part]
    if parts[-1:] == ["SKILL.md"]:
        parts.pop()
    if is_page and parts:
        length = 3 if inside.startswith(("refs/heads/", "refs/tags/")) else 1
        package.ref = "/".join(parts[:length])
        package.is_page = True
        parts = parts[length:]
    package.subpath = "/".join(parts)
