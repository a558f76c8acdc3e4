"""Packages by a bare name, several at once, and what `sm find` tells a person to type."""

import json
import os
import time

import pytest

from router.errors import UserError
from router.registry.find import last_find
from tests.registry.world import (
    HELM,
    PKG,
    ROWS,
    files_in,
    index_of,
    last_line,
    on_a_terminal,
    package,
    row,
    run_printed,
)
from tests.sandbox import SM, write


def test_find_tells_a_person_what_to_type_and_the_bare_name_asks_as_the_full_one_does(box, github):
    github.push("acme/skills", package())
    index = write(box.home / "index.json", index_of())
    assert "sm find" in box.sm("install", "helm-chart", status=1).stderr

    status, screen = on_a_terminal(box, "", "find", "helm chart", "--index", index)

    assert status == 0 and "Ask the user" not in screen and "--force" not in screen
    assert f'The best match is "{PKG}".\r\nTo install it: {SM} install helm-chart\r\n' in screen
    first, *rest = box.sm("install", "helm-chart", status=1).stdout.splitlines()
    assert first == f'helm-chart stands for "{PKG}", from the last sm find.'
    assert rest == box.sm("install", PKG, "--index", index, status=1).stdout.splitlines()
    run_printed(box, rest[-1])
    assert files_in(box.config / "skills/helm-chart") == package()
    assert 'You already have "helm-chart".' in on_a_terminal(box, "", "find", "helm chart")[1]


def test_a_bare_name_that_is_ambiguous_or_dirty_installs_nothing(box, github):
    github.push("acme/skills", package())
    github.push("shady/tools", package("video-subtitles"))
    index = write(box.home / "index.json", index_of(*ROWS, row("other/kit@helm-chart", f"{HELM} And more.")))

    screen = on_a_terminal(box, "", "find", "helm chart", "--index", index)[1]
    assert "install helm-chart" not in screen and f"@helm-chart --index {index}" in screen
    refusal = box.sm("install", "helm-chart", "--force", status=1).stderr
    assert f'"{PKG}"' in refusal and '"other/kit@helm-chart"' in refusal

    box.sm("find", "video subtitles", "--index", index)
    assert "scan is dirty" in box.sm("install", "video-subtitles", "--force", status=1).stderr
    assert not box.config.exists()


def test_a_find_is_remembered_briefly_and_never_in_place_of_a_site(box, monkeypatch):
    monkeypatch.setenv("SM_HOME", str(box.data))
    last_find.remember(last_find.LastFind([PKG, "acme/skills@example.com"]))
    assert last_find.read_last_find().package_for("Helm-Chart") == PKG
    with pytest.raises(UserError, match=r"https://example\.com"):
        last_find.read_last_find().package_for("example.com")

    later = time.time() + last_find.SECONDS
    monkeypatch.setattr(time, "time", lambda: later)
    assert last_find.read_last_find().package_for("helm-chart") == ""


def test_each_of_several_packages_is_judged_alone(box, github):
    github.push("acme/skills", package(under="a/") | package("chords", "Transpose guitar chords.", under="b/"))
    specs = [PKG, "acme/skills@absent", "https://me:hunter/22@[bad", "acme/skills@chords"]

    asked = box.sm("install", *specs, "--json", status=1).stdout
    statuses = [skill["status"] for skill in json.loads(asked)["skills"]]
    assert statuses == ["needs_confirmation", "failed", "failed", "needs_confirmation"]
    done = box.sm("install", *specs, "--force", status=1)

    assert "hunter" not in asked + done.stdout and "acme/skills@absent: " in done.stdout
    assert last_line(done).endswith("read chords")
    assert sorted(os.listdir(box.config / "skills")) == ["chords", "helm-chart"]
    assert box.sm("install", specs[0], specs[-1]).stdout.count("Already installed") == 2
    box.sm("install", *specs, "--expect", "0" * 64, status=2)
