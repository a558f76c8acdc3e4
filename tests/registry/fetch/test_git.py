"""Refs, object formats, size and logins, against real git."""

import base64
import os

import pytest

from router.errors import UserError
from router.registry.package import parse_package
from tests.registry.world import Registry, package
from tests.sandbox import write

TOKEN = "MADEUP/TOKEN"
LOGIN = "bot:MADEUP%2FTOKEN"


def basic(login):
    return f"Basic {base64.b64encode(login.encode()).decode()}"


@pytest.fixture
def trace(box, inside):
    """Where git writes the arguments of each of its processes."""
    inside.setenv("GIT_ALLOW_PROTOCOL", "file:http")
    inside.setenv("GIT_TRACE", str(box.home / "trace"))
    return box.home / "trace"


def test_a_pages_url_is_split_where_its_branch_ends(box, github, get):
    first = github.push("o/r", package(under="x/"))
    github.git("o/r", "tag", "feature")
    github.git("o/r", "tag", "both")
    second = github.push("o/r", package(under="x/") | {"x/new.md": "New."})
    github.git("o/r", "branch", "feature/a/b")
    github.git("o/r", "branch", "both")
    with (box.home / ".gitconfig").open("a") as file:
        file.write("\tinsteadOf = https://lab.invalid/group/\n")

    for url, ref, commit in [
        ("https://github.com/o/r/tree/feature/a/b/x", "feature/a/b", second),
        ("https://github.com/o/r/tree/feature/x", "feature", first),
        ("https://github.com/o/r/tree/both/x", "refs/heads/both", second),
        (f"https://github.com/o/r/blob/{first[:9]}/x/SKILL.md", first[:9], first),
        (
            "https://raw.githubusercontent.com/o/r/refs/heads/feature/a/b/x/SKILL.md",
            "refs/heads/feature/a/b",
            second,
        ),
        ("https://lab.invalid/group/o/r/-/tree/feature/a/b/x?ref_type=heads", "feature/a/b", second),
        ("https://lab.invalid/group/o/r/-/raw/both/x/SKILL.md?ref_type=tags", "refs/tags/both", first),
    ]:
        parsed = parse_package(url)
        assert (get(parsed).commit, parsed.ref, parsed.subpath) == (commit, ref, "x")
        assert vars(parse_package(str(parsed))) == vars(parsed)
    with pytest.raises(UserError, match='has no branch or tag named "gone"'):
        get("https://github.com/o/r/tree/gone/x")


def test_either_object_format_is_fetched_whatever_the_users_default(github, inside, get):
    (github.folder / "o/sha256").mkdir(parents=True)
    github.git("o/sha256", "init", "--quiet", "--object-format=sha256")
    commits = {name: github.push(name, package()) for name in ("o/sha1", "o/sha256")}

    for default in ("sha1", "sha256"):
        inside.setenv("GIT_DEFAULT_HASH", default)
        for name, commit in commits.items():
            assert get(name).commit == get(name, commit=commit).commit == commit


def test_a_large_skill_takes_a_few_processes(github, get, trace):
    fonts = {f"fonts/{number}.ttf": os.urandom(64_000) for number in range(300)}
    github.push("o/r", package() | fonts)

    assert fonts.items() <= get("o/r").files.items()
    assert trace.read_text().count("built-in: git") < 15


def test_a_login_reaches_its_own_host_and_nothing_else(box, github, registry, get, trace):
    stranger = Registry()
    stranger.login = "never"
    pinned = github.push("o/lib", {"util.md": "Util."})
    github.push("o/r", package())
    github.add_submodule("o/r", "lib", "../lib.git", pinned)
    github.add_submodule("o/r", "far", f"{stranger.url}/lib.git", pinned)
    github.mirror("o/r", registry, "/r.git")
    github.mirror("o/lib", registry, "/lib.git")
    registry.pages["/moved.git/info/refs"] = 302, "", {"location": f"{stranger.url}/r.git/info/refs"}
    write(box.home / ".gitconfig", "[credential]\n\thelper = store\n")

    for login, header in ((LOGIN, f"bot:{TOKEN}"), ("MADEUPTOKEN", "MADEUPTOKEN:")):
        registry.login = basic(header)
        base = registry.url.replace("//", f"//{login}@")
        bundle = get(f"{base}/r.git")
        assert ("lib/util.md" in bundle.files, bundle.left_out) == (True, ["far"])
        for name in ("gone", "moved"):
            with pytest.raises(UserError, match=f"git could not fetch {registry.url}/{name}.git") as refusal:
                get(f"{base}/{name}.git")
            assert "MADEUP" not in str(refusal.value)
    stranger.close()

    assert stranger.requests and not stranger.logins
    assert "remote-http" in trace.read_text() and "MADEUP" not in trace.read_text()
    assert not (box.home / ".git-credentials").exists()


def test_a_users_name_alone_leaves_the_password_to_their_helper(box, github, registry, get, trace):
    commit = github.push("o/r", package())
    github.mirror("o/r", registry, "/r.git")
    registry.login = basic(f"bot:{TOKEN}")
    write(box.home / ".gitconfig", "[credential]\n\thelper = store\n")
    write(box.home / ".git-credentials", registry.url.replace("//", f"//{LOGIN}@") + "\n")

    assert get(registry.url.replace("//", "//bot@") + "/r.git").commit == commit


def test_a_folder_that_looks_like_a_repository_is_only_pointed_out(box, github, get):
    write(box.project / "skills/pdf/SKILL.md", package()["SKILL.md"])

    with pytest.raises(UserError, match=r"git could not fetch skills/pdf: .* write \./skills/pdf$"):
        get("skills/pdf")
