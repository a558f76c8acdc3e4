"""Skills that are installed in a project."""

import json
import shutil

from tests.registry.world import files_in, fill, last_line, locked, package, run_printed
from tests.sandbox import write

VALUES = "references/values.md"


def test_a_skill_goes_to_the_root_of_its_worktree_from_wherever_the_yes_is_run(box, github):
    github.push("own/app", {"src/main.txt": "Main.\n"})
    worktree = box.home / "feature"
    github.git("own/app", "worktree", "add", "--quiet", str(worktree))
    source = fill(worktree / "src/@team/helm-chart", package())
    folder = worktree / ".claude/skills/helm-chart"

    asked = box.sm("install", "./@team/helm-chart", "--project", cwd=worktree / "src", status=1)
    assert "It routes from the next message." in run_printed(box, last_line(asked), cwd=box.project).stdout
    assert files_in(folder) == package()

    write(source / VALUES, "New.\n")
    run_printed(box, last_line(box.sm("update", cwd=worktree / "src", status=1)), cwd=box.project)
    assert files_in(folder) == files_in(source)
    assert not any(
        (place / ".claude").exists() for place in (box.project, worktree / "src", github.folder / "own/app")
    )


def test_a_skill_that_was_locked_in_a_subfolder_is_found_there(box):
    source = fill(box.home / "source", package())
    subfolder = box.project / "web"
    subfolder.mkdir()
    box.sm("install", source, "--project", "--force", cwd=subfolder)
    (box.project / ".git").mkdir()
    assert locked(box)[0]["project"] == str(subfolder)

    write(source / VALUES, "New.\n")
    run_printed(box, last_line(box.sm("update", status=1)))
    assert files_in(subfolder / ".claude/skills/helm-chart") == files_in(source)

    assert json.loads(box.sm("remove", "helm-chart", "--json", cwd=subfolder).stdout)["left"] is False
    assert files_in(box.project) == {}


def test_no_link_in_a_project_leads_a_command_out_of_it(box):
    source = fill(box.home / "source", package())
    box.sm("install", source, "--project", "--force")
    lock = (box.data / "skills-lock.json").read_bytes()
    write(source / VALUES, "New.\n")
    outside = box.home / "outside"
    (box.project / ".claude").rename(outside)
    fill(outside / "skills", {f"helm-chart/{VALUES}": "PRIVATE\n", ".skill-matcher-x/new/file": "Theirs.\n"})
    before = files_in(outside)

    for inside, remove_status in (("", 1), ("skills", 1), ("skills/helm-chart", 0)):
        write(box.data / "skills-lock.json", lock)
        link = box.project / ".claude" / inside
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(outside / inside)
        runs = [
            box.sm("install", source, "--project", "--force", status=1),
            box.sm("install", "--locked", status=1),
            box.sm("update", "--force", status=1),
            box.sm("update", status=1),
            box.sm("remove", "helm-chart", "--force", status=remove_status),
        ]
        assert not any("PRIVATE" in done.stdout + done.stderr for done in runs)
        assert files_in(outside) == before
        link.unlink()
        shutil.rmtree(box.project / ".claude", ignore_errors=True)


def test_a_link_that_stays_in_the_project_is_followed(box):
    shared = box.project / ".agents/skills"
    shared.mkdir(parents=True)
    (box.project / ".claude").mkdir()
    (box.project / ".claude/skills").symlink_to(shared)

    box.sm("install", fill(box.home / "source", package()), "--project", "--force")

    assert files_in(shared / "helm-chart") == package()
