"""Where Codex takes a project to end."""

import pytest

from router.hosts.codex import Codex
from tests.sandbox import CHANGELOG, write


@pytest.mark.parametrize(
    ("markers", "expected"),
    [
        ("", {"app", "repo"}),
        ('[".hg"]', {"app", "repo", "project"}),
        ('[".hg", ".git"]', {"app", "repo"}),
        ('[".absent"]', {"app"}),
        ("[]", {"app"}),
    ],
)
def test_project_root_markers(box, markers, expected):
    launch = box.project / "repo/app"
    for folder in (launch, launch.parent, box.project):
        box.skill(folder.name, CHANGELOG, root=folder / ".agents/skills")
    (box.project / ".hg").mkdir()
    (box.project / "repo/.git").mkdir()
    write(box.home / ".codex/config.toml", markers and f"project_root_markers = {markers}")
    host = Codex(str(launch))

    assert host.walk().entries.keys() == expected
    assert (host.folder_for_new_skills(True), "project") in host.skill_folders()
    assert host.key != Codex(str(launch.parent)).key
