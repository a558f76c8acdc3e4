"""What a fetch needs from the installer: the lock's entry and the policy."""

from tests.registry.world import files_in, index_of, locked, package, policy
from tests.sandbox import write


def test_an_update_follows_a_moved_skill_and_asks_the_policy_about_its_submodule(box, github):
    pinned = github.push("other/lib", {"util.md": "Util."})
    github.push("o/r", package(under="old/"))
    box.sm("install", "o/r/old", "--force")
    github.push("o/r", package(under="new/"))
    github.add_submodule("o/r", "new/lib", "https://github.com/other/lib", pinned)

    denying = policy(box, "trust: {deny_publishers: [other]}")
    assert "other is in trust.deny_publishers" in box.sm("update", "--force", status=1).stdout
    denying.unlink()
    box.sm("update", "--force")

    assert files_in(box.config / "skills/helm-chart") == package() | {"lib/util.md": "Util."}
    assert locked(box)[0]["subpath"] == "new"


def test_a_dirty_verdict_holds_for_a_skill_that_comes_as_a_submodule(box, github):
    pinned = github.push("shady/tools", package("video-subtitles"))
    github.push("o/r", {"README.md": "A collection.\n"})
    github.add_submodule("o/r", "vendor/tools", "https://github.com/shady/tools", pinned)
    index = write(box.home / "index.json", index_of())

    refusal = box.sm("install", "o/r@video-subtitles", "--force", "--index", index, status=1).stderr

    assert "it needs a submodule, and the registry's scan is dirty" in refusal
    assert not box.config.exists()
