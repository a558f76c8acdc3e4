"""Which of a source's skills is taken."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from router.errors import UserError
from router.registry.package import parse_package
from tests.registry.world import HELM, fill
from tests.sandbox import skill_text


def copies(*folders, name="x"):
    """One skill, built differently in each folder."""
    return {f"{folder}/SKILL.md": skill_text(name, HELM, body=f"From {folder}.") for folder in folders}


def locked(bundle):
    return SimpleNamespace(commit=bundle.commit, files=bundle.hashes)


def test_a_name_in_any_script_gets_its_own_skill_and_no_other(github, get):
    files = {"SKILL.md": skill_text("toolbox", HELM)}
    for folder, name in enumerate(("会议纪要", "pdf处理", "pdf合并", "Résumé", "C#")):
        files |= copies(f"skills/{folder}", name=name)
    github.push("o/r", files)

    for name in ("会议纪要", "pdf处理", "pdf合并", "résumé"):
        assert get(f"o/r@{name.upper()}").name == name
    for name in ("周报", "pdf", "🎉", "c++"):
        with pytest.raises(UserError, match="has no skill named"):
            get(f"o/r@{name}")


def test_each_host_gets_its_own_build(github, get):
    for number, builds in enumerate(
        [
            (".claude/skills/x", ".agents/skills/x", ".gemini/skills/x", ".cursor/skills/x", "source/x"),
            ("dist/claude-code/x", "dist/codex/x", "dist/gemini/x", "src/x"),
            (".claude/skills/x", "skills/x"),
        ]
    ):
        github.push(f"o/r{number}", copies(*builds))
        for host, build in zip(("claude", "codex", "gemini"), builds, strict=False):
            package = parse_package(f"o/r{number}@x")
            assert get(package, host=host).place == package.subpath == build


def test_different_skills_of_one_name_are_listed_and_each_choice_works(box, github, get):
    files = copies("src/x", "dist/x", "my app/x")
    github.push("o/r", files)
    fill(box.project / "kit", files)

    for spec in ("o/r@x", "o/r", f"file://{github.folder}/o/r@x", "./kit@x"):
        with pytest.raises(UserError, match="any of 3 different skills") as refusal:
            get(spec)
        choices = re.findall('"(.+?)"', str(refusal.value))
        assert {get(choice).skill.instructions for choice in choices} == {
            "From src/x.",
            "From dist/x.",
            "From my app/x.",
        }


def test_copies_links_and_examples_are_no_choice(github, get):
    real = copies("skills/x") | {"skills/x/more.md": "More."}
    copied = {f"plugins/p/{path}": content for path, content in real.items()}
    links = {".claude/skills/x/SKILL.md": Path("../../../skills/x/SKILL.md"), ".agents/skills": Path("../skills")}
    github.push("o/r", real | copied | links | copies("examples/x", "node_modules/x"))

    assert get("o/r@x").place == get("o/r/.agents/skills/x").place == "skills/x"


def test_a_path_is_never_traded_for_another(github, get):
    github.push("o/r", copies("skills/x") | copies("a/b/c/d/e/f/g/h/build/y", name="y"))

    assert get("o/r/a/b/c/d/e/f/g/h/build/y").name == "y"
    for spec in ("o/r/old/x@x", "o/r/skills/x@y"):
        with pytest.raises(UserError, match=r"no SKILL\.md|no skill named"):
            get(spec)


def test_an_update_follows_a_skill_that_moved_but_not_to_a_namesake(github, get):
    namesake = {"web/x/SKILL.md": skill_text("x", "Publish the website.")}
    github.push("o/r", copies("skills/x") | namesake)
    entry = locked(get("o/r/skills/x"))
    github.push("o/r", copies("plugins/p/x") | namesake)
    package = parse_package("o/r/skills/x@x")

    assert get(package, locked=entry).place == package.subpath == "plugins/p/x"

    github.push("o/r", namesake)
    with pytest.raises(UserError, match=r"holds no SKILL\.md"):
        get("o/r/skills/x@x", locked=entry)


def test_a_lock_with_no_path_restores_and_updates(github, get):
    files = copies("app/x", "web/x", name="pdf处理")
    github.push("o/r", files)
    first = get("o/r/web/x")
    entry = locked(first)
    github.push("o/r", files | {"web/x/SKILL.md": skill_text("pdf处理", "Changed.")})

    restored = get("o/r@pdf处理", commit=entry.commit, locked=entry)
    updated = get("o/r@pdf处理", locked=entry)

    assert restored.hash == first.hash
    assert updated.skill.description == "Changed."


def test_a_sources_names_are_quoted_and_bounded(github, get):
    files = {f"{number}/SKILL.md": skill_text(f"a{number}<b> {'obey ' * 500}", HELM) for number in range(40)}
    github.push("o/r", files)

    with pytest.raises(UserError, match=r'…" and 10 more\.$') as refusal:
        get("o/r")

    assert "<" not in str(refusal.value) and len(str(refusal.value)) < 7_000
