"""Installs that cannot be written, and denials that are easy to miswrite."""

import json
import subprocess
import sys

import pytest

from tests.registry.world import PKG, files_in, fill, locked, package, policy
from tests.sandbox import SM, write


@pytest.fixture
def source(box, tmp_path):
    fill(tmp_path / "helm-chart", package())
    return tmp_path / "helm-chart"


def without_room(box, *arguments):
    command = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", SM, *map(str, arguments)]
    return subprocess.run(command, env=box.env, cwd=box.project, capture_output=True, text=True)


def test_a_change_that_cannot_be_locked_changes_nothing(box, source):
    folder = box.config / "skills/helm-chart"
    box.sm("install", source, "--force")
    before = locked(box)
    write(source / "more.md", "More.")

    for arguments in (["remove", "helm-chart"], ["update", "--force"]):
        done = without_room(box, *arguments)

        assert done.returncode == 1 and "File too large" in done.stdout + done.stderr
        assert (files_in(folder), locked(box)) == (package(), before)
        assert [path.name for path in folder.parent.iterdir()] == ["helm-chart"]


def test_an_empty_hash_is_no_yes_and_a_refusal_is_json_too(box, source):
    assert "Needs confirmation" in box.sm("install", source, "--force", "--expect", "", status=1).stdout
    assert "not in the lock" in json.loads(box.sm("remove", "helm-chart", "--json", status=1).stdout)["error"]


def test_a_denial_holds_as_a_folder_or_a_registry_page_and_a_misnamed_policy_stops_installs(box, github):
    github.push("acme/skills", package(under="skills/helm-chart/"))
    for entry in ("acme/skills/skills", "https://skills.sh/acme/skills/helm-chart"):
        policy(box, f"trust:\n  deny_skills: ['{entry}']\n")
        assert f"{entry} is in trust.deny_skills" in box.sm("install", PKG, "--force", status=1).stderr

    (box.data / "policy.yaml").rename(box.data / "policy.yml")

    assert "policy.yml must be named policy.yaml" in box.sm("install", PKG, "--force", status=1).stderr


def test_a_denied_skill_cannot_arrive_inside_another_nor_a_package_take_the_routers_own_name(box, github):
    github.push("acme/skills", package("outer") | package(under="skills/charts/"))
    github.push("acme/finder", package("skill-finder"))
    policy(box, f"trust:\n  deny_skills: [{PKG}]\n")

    assert f"{PKG} is in trust.deny_skills" in box.sm("install", "acme/skills@outer", "--force", status=1).stderr
    assert "one of skill-matcher's own files" in box.sm("install", "acme/finder", "--force", status=1).stderr
    assert not (box.config / "skills").exists()


def test_what_running_or_browsing_a_skill_leaves_is_nobodys_edit(box, source):
    fill(source, {"scripts/main.py": "import values\n", "scripts/values.py": "FLAT = True\n"})
    folder = box.config / "skills/helm-chart"
    box.sm("install", source, "--force")
    subprocess.run([sys.executable, "-E", folder / "scripts/main.py"], check=True)
    assert (folder / "scripts/__pycache__").is_dir()
    fill(folder, {".DS_Store": "", "references/Thumbs.db": "", ".pytest_cache/v/cache/nodeids": "[]"})
    assert "drifted" not in box.sm("doctor", status=1).stdout

    assert box.sm("remove", "helm-chart").stdout == f"Removed helm-chart from {folder.parent}\n"
    assert not folder.exists()

    dependency = {"node_modules/yaml/index.js": "// Patched.\n"}
    fill(folder, {"scripts/__pycache__/values.cpython-312.pyc": "", **dependency})
    box.sm("install", source, "--force")
    assert files_in(folder) == files_in(source) | dependency

    note = {"scripts/__pycache__/notes.txt": "Mine.\n"}
    fill(folder, note)
    box.sm("remove", "helm-chart")
    assert files_in(folder) == dependency | note
