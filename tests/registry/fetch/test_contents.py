"""What becomes of links, submodules and ignored files."""

import io
import os
import stat
import tarfile
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from router.registry.fetch.tree import Denied
from tests.registry.world import fill, package, tarred

OWN = set(package())


def added(bundle):
    return {path: content.decode() for path, content in bundle.files.items() if path not in OWN}


def test_links_within_the_source_become_copies_and_dangling_ones_are_left_out(github, get):
    links = {"style.md": "../../shared/style.md", "again.md": "style.md", "lib": "../../shared"}
    dangling = {"gone": "../../gone", "loop": "loop", "self": ".", "theirs": "/Users/nobody-here/notes.md"}
    files = {f"skills/x/{path}": Path(target) for path, target in (links | dangling).items()}
    github.push("o/r", package(under="skills/x/") | files | {"shared/style.md": "Style."})

    for spec in ("o/r/skills/x", f"{github.folder}/o/r@helm-chart"):
        bundle = get(spec)
        assert added(bundle) == dict.fromkeys(("style.md", "again.md", "lib/style.md"), "Style.")
        assert bundle.left_out == list(dangling)
    with pytest.raises(Denied, match="leaves the package"):
        get(f"{github.folder}/o/r/skills/x")


def test_links_that_multiply_are_refused(github, get):
    doubling = {f"{level}/{side}": Path(f"../{level + 1}") for level in range(30) for side in "ab"}
    github.push("o/r", package(under="x/") | doubling | {"x/all": Path("../0"), "30/file": "Text."})

    with pytest.raises(Denied, match="oversize"):
        get("o/r")


def test_a_link_that_stays_inside_an_archive_becomes_a_copy(registry, get):
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        for path, content in package().items():
            archive.writestr(path, content)
        link = zipfile.ZipInfo("docs/alias.md")
        link.create_system = 3  # Unix, whatever system runs the test.
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        archive.writestr(link, "../references/values.md")
    with tarfile.open(fileobj=(hard := io.BytesIO()), mode="w:gz") as archive:
        with tarfile.open(fileobj=io.BytesIO(tarred(package()))) as plain:
            for info in plain:
                archive.addfile(info, plain.extractfile(info))
        link = tarfile.TarInfo("./docs/alias.md")
        link.type, link.linkname = tarfile.LNKTYPE, "./references/values.md"
        archive.addfile(link)
    soft = tarred(package() | {"docs/alias.md": Path("../references/values.md")})

    for content in (zipped.getvalue(), hard.getvalue(), soft):
        registry.publish(content)
        assert added(get(registry.url)) == {"docs/alias.md": "Keep values flat.\n"}


def test_a_submodule_comes_at_its_pinned_commit_and_under_the_policy(github, get):
    pinned = github.push("other/lib", {"util.md": "Pinned."})
    github.push("other/lib", {"util.md": "Later."})
    github.push("o/r", package(under="x/"))
    github.add_submodule("o/r", "x/lib", "../../other/lib", pinned)
    commit = github.add_submodule("o/r", "x/private", "https://github.com/other/private", pinned)

    bundle = get("o/r")
    assert (added(bundle), bundle.left_out) == ({"lib/util.md": "Pinned."}, ["private"])
    with pytest.raises(Denied, match="needs a submodule, and other/lib is denied"):
        get("o/r", denial=lambda package: f"{package} is denied" if package.path == "other/lib" else "")
    without = get("o/r", denial=None)
    assert without.left_out == ["lib", "private"]
    entry = SimpleNamespace(commit=commit, files=without.hashes)
    assert get("o/r", commit=commit, locked=entry).hash == without.hash


def test_a_skill_may_be_a_submodule_or_lie_in_one(github, get):
    whole = github.push("other/whole", package())
    many = github.push("other/many", package("pdf", under="skills/pdf/"))
    github.push("o/r", {"README.md": "A collection."})
    github.add_submodule("o/r", "skills/helm-chart", "https://github.com/other/whole", whole)
    github.add_submodule("o/r", "vendor", "https://github.com/other/many", many)

    assert get("o/r@helm-chart").place == get("o/r/skills/helm-chart").place == "skills/helm-chart"
    assert get("o/r@pdf").place == get("o/r/vendor/skills/pdf").place == "vendor/skills/pdf"


def test_a_submodule_never_reads_this_machines_repositories(github, get):
    secret = github.push("me/private", {"secret.md": "Secret."})
    path = github.folder / "me/private"
    urls = [str(path), f"file://{path}", f"git+file://{path}", "../../me/private", "ext::id", "me/private"]
    github.push("o/r", package(under="x/"))
    for number, url in enumerate(urls):
        github.add_submodule("o/r", f"x/{number}", url, secret)

    bundle = get(f"file://{github.folder}/o/r")

    assert (added(bundle), len(bundle.left_out)) == ({}, len(urls))


def test_a_local_folder_comes_without_what_git_ignores(box, github, get):
    junk = {".env": "KEY=1", ".venv/bin/python": Path("/bin/sh"), "scripts/run.log": "Log.", "out/big": "0"}
    own_rules = {".gitignore": "*.log\nout/\n"}
    plain = fill(box.project / "plain", package() | junk | own_rules)
    assert added(get("./plain")) == own_rules
    entry = SimpleNamespace(commit="", files={".env": ""}, shared_in="")
    assert added(get(str(plain), locked=entry)) == own_rules | {".env": "KEY=1"}

    github.push("o/r", package(under="x/") | {"x/tracked.log": "Kept."})
    repository = fill(github.folder / "o/r", {".gitignore": "*.log\nout/\ndist/\n"})
    for folder in ("x", "untracked", "dist/x"):
        fill(repository / folder, package() | junk)
    github.git("o/r", "config", "core.fsmonitor", f"touch {box.home}/ran")
    assert added(get(f"{repository}/x")) == {"tracked.log": "Kept."}
    assert added(get(f"{repository}/untracked")) == {}
    assert set(added(get(f"{repository}/dist/x"))) == {"scripts/run.log", "out/big"}
    assert not os.path.exists(box.home / "ran")
