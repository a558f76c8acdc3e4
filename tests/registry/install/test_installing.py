"""The user's yes, the lock, `sm update` and `sm remove`."""

import json
import os
import shutil
from pathlib import Path

from tests.registry.world import (
    ASK_HELM,
    HELM,
    PKG,
    files_in,
    fill,
    index_of,
    last_line,
    locked,
    on_a_terminal,
    package,
    policy,
    run_printed,
)
from tests.sandbox import SM, Sandbox, write

VALUES, LINT = "references/values.md", "scripts/lint.sh"


def drift(box):
    return [
        line.strip() for line in box.sm("doctor").stdout.splitlines() if "helm-chart " in line and "warn" in line
    ]


def test_a_yes_holds_for_the_content_that_was_shown(box, github):
    github.push("acme/skills", package())
    box.sm("decline", PKG)
    folder = box.config / "skills/helm-chart"

    *shown, command = box.sm("install", PKG, "--matched", "Cluster packaging", status=1).stdout.splitlines()
    assert shown == [
        f'{PKG}: "{HELM}"',
        "  Publisher acme, installs unknown; 3 files, 1 kB.",
        "  Scan: nothing to deny, and no advisories.",
        "Needs confirmation: its publisher is not on the allowlist. Nothing was changed.",
    ]
    assert command.startswith(f"On the user's yes run: {SM} install {PKG} --force --expect ")

    commit = github.push("acme/skills", package() | {"alias.md": Path(VALUES)})
    *_, why, again = run_printed(box, command, status=1).stdout.splitlines()
    assert why == "Needs confirmation: the content is not what was agreed to. Nothing was changed."
    assert not folder.exists()

    assert run_printed(box, again).stdout.splitlines()[-3:] == [
        f"Installed helm-chart in {folder}",
        "It routes from the next message.",
        f"To read it now, run: {SM} read helm-chart",
    ]
    assert files_in(folder) == package() | {"alias.md": package()[VALUES]}
    assert not (folder / "alias.md").is_symlink()
    assert [os.access(folder / path, os.X_OK) for path in (LINT, VALUES)] == [True, False]
    assert os.listdir(folder.parent) == ["helm-chart"]
    [entry] = locked(box)
    assert (entry["source"], entry["commit"], entry["matched"]) == ("acme/skills", commit, "cluster packaging")
    assert f"--expect {entry['hash']} " in again
    assert json.loads((box.data / "declined.json").read_text())["packages"] == {}
    assert box.match(ASK_HELM)["skill"] == "helm-chart"
    assert last_line(box.sm("find", "cluster packaging")).startswith('Already present: "helm-chart".')
    assert box.sm("install", PKG).stdout == f"Already installed: {folder}\n"
    events = [(entry["event"], entry["outcome"]) for entry in json.loads(box.sm("log", "--json").stdout)["entries"]]
    assert events[1:4] == [("question", "install"), ("question", "install"), ("install", "yes")]


def test_a_yes_to_a_row_does_not_cover_advisories_that_it_did_not_show(box, github):
    github.push("acme/skills", package(extra="allowed-tools: Bash\n"))
    asked = box.sm("find", "helm chart", "--index", write(box.home / "index.json", index_of())).stdout.splitlines()[
        -2
    ]
    assert "scan clean)? yes/no" in asked

    *_, advisory, why, again = run_printed(box, asked, status=1).stdout.splitlines()

    assert advisory == '    "SKILL.md": asks to use tools without permission: "Bash"'
    assert why == "Needs confirmation: the scan has advisories that the user has not seen. Nothing was changed."
    assert not (box.config / "skills").exists()
    assert "Installed helm-chart" in run_printed(box, again).stdout


def test_edits_are_named_and_only_the_newest_upstream_is_kept_beside_them(box, github):
    github.push("acme/skills", package())
    box.sm("install", PKG, "--force")
    folder = write(box.config / "skills/helm-chart" / VALUES, "Mine.\n").parents[1]
    for theirs in ("Two.\n", "Three.\n"):
        github.push("acme/skills", package() | {VALUES: theirs})
        box.sm("update", "--force")
    assert files_in(folder) == package() | {VALUES: "Mine.\n", f"{VALUES}.upstream": "Three.\n"}

    assert box.sm("update").stdout == (
        f"helm-chart has no update, but {VALUES} changed here. "
        "For the locked version, move the folder away and run sm install --locked.\n"
    )
    folder.rename(box.home / "away")
    box.sm("install", "--locked")
    assert files_in(folder) == package() | {VALUES: "Three.\n"}


def test_on_a_terminal_it_just_asks(box, github):
    github.push("acme/skills", package())
    question = "Install helm-chart (its publisher is not on the allowlist)? [y/N]: "

    for answer in ("n\n", "\n"):
        status, screen = on_a_terminal(box, answer, "install", PKG, "--project")
        assert (status, f"{question}Nothing was changed." in screen) == (1, True)
        assert os.listdir(box.project) == []

    assert on_a_terminal(box, "y\n", "install", PKG, "--project")[0] == 0
    assert files_in(box.project / ".claude/skills/helm-chart") == package()
    assert not (box.config / "skills").exists()
    box.sm("remove", PKG)
    assert os.listdir(box.project / ".claude/skills") == []


def test_only_a_standing_yes_installs_unasked(box, github):
    github.push("anthropics/skills", package())
    assert (
        "Needs confirmation: trust.auto_install is off." in box.sm("install", "anthropics/skills", status=1).stdout
    )

    policy(box, "trust:\n  auto_install: true\n")
    assert "it names a branch, a tag or a commit" in box.sm("install", "anthropics/skills#main", status=1).stdout
    box.sm("install", "anthropics/skills")
    assert files_in(box.config / "skills/helm-chart") == package()


def test_what_sm_did_not_install_is_never_overwritten_or_removed(box, github):
    github.push("acme/skills", package())
    folder, own = box.config / "skills/helm-chart", fill(box.home / "own", {"SKILL.md": "Mine."})
    folder.parent.mkdir(parents=True)

    def is_left_alone():
        assert last_line(box.sm("install", PKG, "--force", status=1)) == (
            f"Error: {folder} already exists, and sm did not install it. Move it away first; nothing was changed."
        )
        assert "helm-chart is not in the lock" in box.sm("remove", "helm-chart", "--force", status=1).stderr
        return files_in(folder) in ({}, {"SKILL.md": "Mine."})

    for target in (own, box.home / "nothing"):
        folder.symlink_to(target)
        assert is_left_alone() and folder.readlink() == target
        folder.unlink()
    shutil.copytree(own, folder)
    assert is_left_alone()

    shutil.rmtree(folder)
    box.sm("install", PKG, "--force")
    github.push("rival/skills", package())
    assert f"holds {PKG}. Remove that first" in box.sm("install", "rival/skills", "--force", status=1).stderr

    github.push("acme/skills", package() | {VALUES: "New.\n"})
    folder.rename(moved := box.home / "moved")
    folder.symlink_to(moved)
    assert "sm did not install it" in box.sm("update", "--force", status=1).stdout
    box.sm("remove", "helm-chart", "--force")
    assert folder.is_symlink() and files_in(moved) == package()


def test_the_lock_reproduces_the_skills_in_another_home(box, github, tmp_path):
    github.push("acme/skills", package(under="skills/charts/"))
    source = fill(tmp_path / "source", package("notes", "Take meeting notes."))
    box.sm("install", PKG, "--force")
    box.sm("install", source, "--force")
    github.push("acme/skills", package(under="skills/charts/") | {"skills/charts/later.md": "Later."})
    write(source / VALUES, "Changed.")
    (tmp_path / "second").mkdir()
    github.serve(second := Sandbox(tmp_path / "second").init())
    lock = write(second.data / "skills-lock.json", (box.data / "skills-lock.json").read_bytes())

    denying = policy(second, "trust: {deny_publishers: [acme]}")
    assert "helm-chart: failed (Refused by policy" in second.sm("install", "--locked", "--force", status=1).stdout
    denying.unlink()
    assert drift(second) == ["warning: helm-chart is in the lock, but missing"]
    assert second.sm("install", "--locked", status=1).stdout.splitlines() == [
        "helm-chart: restored",
        f"notes: failed ({source} no longer has the locked content; sm update asks about the new)",
    ]
    assert files_in(second.config / "skills") == package(under="helm-chart/")
    assert (locked(second), drift(second)) == (locked(box), [])

    write(second.config / "skills/helm-chart" / VALUES, "Edited.")
    assert drift(second) == [f"warning: helm-chart has drifted from the lock: {VALUES} changed"]
    assert f"helm-chart: differs ({VALUES} changed" in second.sm("install", "--locked", status=1).stdout

    write(lock, {"format": 1, "skills": [locked(box)[0] | {"name": "../escape"}]})
    assert "entry 1 is damaged" in second.sm("install", "--locked", status=1).stderr


def test_an_update_is_scanned_and_shown_and_keeps_local_edits(box, github):
    github.push("acme/skills", package() | {"old.md": "Old.\n", "same.md": "One.\n"})
    box.sm("install", PKG, "--force")
    folder = box.config / "skills/helm-chart"
    assert box.sm("update").stdout == "helm-chart is up to date.\n"
    folder.rename(box.home / "away")
    assert (
        last_line(box.sm("update", status=1))
        == f"helm-chart: {folder} is missing; sm install --locked restores it."
    )
    (box.home / "away").rename(folder)
    mine = {VALUES: "Mine.\n", "notes.md": "Added.\n", "same.md": "Two.\n"}
    before = files_in(fill(folder, mine))

    github.push("acme/skills", package() | {"hooks/hooks.json": "{}"})
    assert "Refused by policy: the scan of" in box.sm("update", "--force", status=1).stdout
    github.push("acme/skills", new := package() | {VALUES: "Theirs.\n", LINT: "echo lint\n", "same.md": "Two.\n"})
    denying = policy(box, f"trust: {{deny_skills: [{PKG}]}}")
    assert "is in trust.deny_skills" in box.sm("update", "--force", status=1).stdout
    denying.unlink()

    lines = box.sm("update", status=1).stdout.splitlines()
    assert lines[3:7] == [
        f"  changed: {LINT}",
        "  removed: old.md",
        f"  changed: {VALUES} (you changed it too, and yours is kept)",
        "  changed: same.md (you changed it too, and yours is kept)",
    ]
    assert '  +"echo lint"' in lines and files_in(folder) == before

    assert last_line(run_printed(box, lines[-1])) == f"Your {VALUES} is kept; the new one is {VALUES}.upstream."
    assert files_in(folder) == new | mine | {f"{VALUES}.upstream": "Theirs.\n"}
    assert locked(box)[0]["commit"] == github.git("acme/skills", "rev-parse", "HEAD")

    assert last_line(box.sm("remove", "helm-chart", status=1)) == (
        f"Error: You changed {VALUES} in {folder}. Add --force to remove it all the same."
    )
    assert last_line(box.sm("remove", "helm-chart", "--force")) == f"What sm did not install is still in {folder}"
    assert (sorted(files_in(folder)), locked(box)) == (["notes.md", f"{VALUES}.upstream"], [])


def test_the_lock_keeps_to_one_of_two_namesakes_and_follows_it_when_it_moves(box, github):
    other = package(description="Lint Helm charts for style.", under="style/helm-chart/")
    github.push("acme/skills", package(under="ops/helm-chart/") | other)
    github.git("acme/skills", "branch", "--move", "release/2")
    folder = box.config / "skills/helm-chart"
    page = "https://github.com/acme/skills/tree/release/2"

    run_printed(box, last_line(box.sm("install", f"{page}/ops/helm-chart", status=1)))
    assert [(entry["ref"], entry["subpath"]) for entry in locked(box)] == [("release/2", "ops/helm-chart")]
    assert "Remove that first" in box.sm("install", f"{page}/style/helm-chart", "--force", status=1).stderr

    github.push("acme/skills", package(under="k8s/helm-chart/") | {"k8s/helm-chart/new.md": "New.\n"} | other)
    box.sm("update", "--force")
    folder.rename(box.home / "away")
    box.sm("install", "--locked")
    assert files_in(folder) == package() | {"new.md": "New.\n"}
    assert locked(box)[0]["subpath"] == "k8s/helm-chart"


def test_each_host_gets_and_keeps_its_own_build(box, github):
    def builds(version):
        files = {}
        for folder in (".claude", ".gemini"):
            files |= package(under=f"{folder}/skills/helm-chart/")
            files[f"{folder}/skills/helm-chart/build.md"] = f"{folder} {version}"
        return files

    github.push("acme/skills", builds(1))
    box.sm("install", PKG, "--force", "--host", "gemini")
    github.push("acme/skills", builds(2))
    run_printed(box, last_line(box.sm("update", "--host", "gemini", status=1)))

    assert (box.home / ".gemini/skills/helm-chart/build.md").read_text() == ".gemini 2"


def test_a_folder_named_by_a_skills_ascii_letters_alone_keeps_that_name(box):
    source = fill(box.home / "source", package("helm 图表"))
    box.sm("install", source, "--force")
    shutil.rmtree(box.config / "skills")
    write(box.data / "skills-lock.json", {"format": 1, "skills": [locked(box)[0] | {"name": "helm"}]})

    box.sm("install", "--locked")
    write(source / VALUES, "New.\n")
    box.sm("update", "--force")

    assert os.listdir(box.config / "skills") == ["helm"]
    assert files_in(box.config / "skills/helm") == files_in(source)
