"""`sm doctor`: each finding has its file and its remedy."""

import json
import shutil

from tests.sandbox import CHANGELOG, SM, skill_text, write


def findings(box, *options, status=0):
    report = json.loads(box.sm("doctor", "--json", *options, status=status).stdout)
    assert report["ok"] == (status == 0)
    assert all(finding["path"] and finding["remedy"] for finding in report["findings"])
    return report["findings"]


def only(box, status=0):
    [finding] = findings(box, status=status)
    return finding["problem"], finding["path"], finding["remedy"]


def test_why_routing_is_not_working(box):
    settings, run_init = box.two_skills().config / "settings.json", f"Run: {SM} init"
    assert only(box, 1) == ("the hook is not installed", str(settings), run_init)

    box.init()
    assert box.sm("doctor").stdout == "No problems found.\n"
    healthy = json.loads(settings.read_text())

    local = write(box.project / ".claude/settings.local.json", healthy)
    assert only(box) == (
        "the hook is registered 2 times, so it runs more than once",
        str(local),
        f"{run_init} --project --uninstall",
    )
    local.unlink()

    write(settings, json.dumps(healthy).replace(SM.removesuffix("sm"), f"{box.home}/gone/"))
    problem, path, remedy = only(box, 1)
    assert problem.startswith(f"the hook points at {box.home}/gone/") and (path, remedy) == (
        str(settings),
        run_init,
    )

    write(settings, {"hooks": healthy["hooks"] | {"PostToolUse": []}})
    assert only(box) == ("the hook is not registered for PostToolUse", str(settings), run_init)

    write(settings, healthy | {"disableAllHooks": True})
    assert only(box, 1) == ("disableAllHooks is set, so no hook runs", str(settings), "Remove that setting.")

    write(settings, healthy)
    box.sm("off")
    assert only(box, 1) == ("routing is off", str(box.config / "CLAUDE.md"), f"Run: {SM} on")
    box.sm("on")

    box.say("/sm mute changelog")
    assert only(box) == (
        "changelog is muted",
        str(box.config / "skills/changelog/SKILL.md"),
        "/sm unmute changelog undoes that.",
    )
    box.say("/sm unmute changelog")

    config = write(box.data / "config.yaml", "lern: false\n")
    assert only(box, 1)[0].startswith(f"{config} has the unknown setting lern")


def test_why_a_skill_never_fires(box):
    root = box.home / "pack"
    box.skill("changelog", CHANGELOG, root=root)
    box.skill("deploy", "Deploy the site to production servers.", "disable-model-invocation: true\n", root=root)
    box.skill("helper", "Helps with things.", root=root)
    box.skill("release-notes", "Write release notes and a changelog from the merged commits.", root=root)
    write(root / "copy/SKILL.md", skill_text("changelog", CHANGELOG))
    write(root / "latin/SKILL.md", skill_text("latin", "Plan café menus.").encode("cp1252"))
    write(root / "loose.md", skill_text("loose", "Fly box kites."))
    write(root / "README.md", "# A pack\n")
    (root / "dangling").symlink_to(box.home / "nowhere")

    found = findings(box, "--root", root, status=1)

    assert [(f["kind"], f["path"].removeprefix(f"{root}/"), f["is_error"]) for f in found] == [
        ("broken", "dangling", True),
        ("broken", "latin/SKILL.md", True),
        ("broken", "loose.md", True),
        ("shadowed", "copy/SKILL.md", False),
        ("barred", "deploy/SKILL.md", False),
        ("vague", "helper/SKILL.md", False),
        ("collision", "changelog/SKILL.md", False),
    ]
    assert found[2]["remedy"] == f"Move it to {root}/loose/SKILL.md."
    assert found[-1]["problem"].startswith("changelog and release-notes may take each other's messages")


def test_frontmatter_that_the_host_drops(box):
    root = box.home / "pack"
    box.skill("bread", "Bake sourdough: starter and crumb.", root=root)
    box.skill("chess", "Analyse chess openings for the #1 seed.", root=root)
    box.skill("clocks", "Mend clocks and watches\n  for shop #12 and others.", root=root)
    box.skill("dates", "|\n  Cook with dates and figs.\n  ---\n  And more.", "user-invocable: false\n", root=root)
    box.skill("ferns", "Grow ferns --- and mosses.", root=root)
    box.skill("garden", "Prune roses and fruit trees.", "user_invocable: false\nlicense: MIT\n", root=root)
    box.skill("kites", "Design box kites.", "user-invocable: no\n", root=root)
    box.skill("knots", "Tie sailing knots. " * 90, root=root)
    box.skill("stars", "Chart stars with a telescope.", root=root, body="x" * 32_769)
    box.skill("tides", "Predict ocean tides \ufffd.", root=root, body="x" * 32_768 + "\n")

    problems = [finding["problem"] for finding in findings(box, "--root", root)]

    assert problems[0].startswith("bread: a frontmatter value needs quotes: line 3")
    assert problems[1:] == [
        "chess: YAML cuts its description short at ` #`",
        "clocks: YAML cuts its description short at ` #`",
        "dates: Claude Code ends its frontmatter early, at the --- on line 5",
        "ferns: Claude Code ends its frontmatter early, at the --- on line 3",
        "garden: the key user_invocable is ignored",
        "knots: only the first 1,536 characters of its description are shown to the model",
        "stars: its body is over 32,768 characters, so /skill refuses it",
        "knots: its description has 1,709 characters, over the 1,024 allowed",
    ]


def test_the_report_stays_short_unless_all_is_asked_for(box):
    root = box.home / "pack"
    for number in range(7):
        (root / f"hollow-{number}").mkdir(parents=True)

    short = box.sm("doctor", "--root", root, status=1).stdout.splitlines()

    assert short[:3] == ["Skills that cannot load as written", "  error: no SKILL.md", "    ~/pack/hollow-0"]
    assert short[-4:] == [
        "    ~/pack/hollow-4",
        "    Add a SKILL.md, or move the folder away.",
        "  and 2 more; sm doctor --all shows them",
        "7 errors, 0 warnings.",
    ]
    assert box.sm("doctor", "--all", "--root", root, status=1).stdout.count("error: no SKILL.md") == 7


def test_a_check_of_no_skills_says_so(box):
    assert [f["problem"] for f in findings(box, "--root", box.home / "mistyped", status=1)] == [
        "no skills were found"
    ]
    assert only(box.init())[:2] == ("no skills were found", str(box.config / "skills"))


def test_files_that_are_empty_or_open_with_a_blank_line(box):
    write(box.config / "skills/empty/SKILL.md", "")
    write(box.config / "skills/late/SKILL.md", "\n" + skill_text("late", CHANGELOG))

    assert [(f["problem"], f["remedy"]) for f in findings(box.init(), status=1)] == [
        ("empty: the file is empty", "Mend or remove it."),
        ("late: no frontmatter: a blank line or a space stands before its opening ---", "Delete it."),
    ]
    assert "empty" not in box.sm("list", "--index").stdout


def test_a_root_that_is_a_skill_stays_one_when_it_holds_another(box):
    root = box.skill("changelog", CHANGELOG).parent
    box.skill("kites", "Design and fly box kites.", root=root)
    write(root / "references/style.md", "Be brief.\n")

    assert findings(box, "--root", root) == []
    assert box.sm("list", "--index", "--root", root).stdout.splitlines() == [
        f"- changelog: {CHANGELOG}",
        "- kites: Design and fly box kites.",
    ]


def test_an_interrupted_update_is_recovered_and_reported(box):
    source = box.skill("kites", "Design and fly box kites.", root=box.home / "source").parent
    box.init().sm("install", source, "--force")
    folder = box.config / "skills/kites"
    write(folder / "notes.md", "My own notes.")
    # As an update leaves things when it is killed between its two renames.
    shutil.copytree(source, folder.parent / ".skill-matcher-killed/new")
    folder.rename(folder.parent / ".skill-matcher-killed/old")

    found = findings(box)

    assert [(f["kind"], f["path"]) for f in found] == [("recovered", str(folder)), ("drift", str(folder))]
    assert (folder / "notes.md").read_text() == "My own notes."


def test_a_plugin_that_cannot_load_has_its_cause_and_a_remedy(box):
    plugin = box.config / "plugins/cache/market/kit/1.0"
    write(plugin / ".claude-plugin/plugin.json", {"name": "kit", "skills": "./skils"})
    installed = {"kit@market": [{"scope": "user", "installPath": str(plugin)}]}
    write(box.config / "plugins/installed_plugins.json", {"version": 2, "plugins": installed})
    write(box.config / "settings.json", {"enabledPlugins": {"kit@market": True}})

    problem, _, remedy = only(box.two_skills().init(), status=1)

    assert "skils" in problem and "does not exist" in problem
    assert remedy.startswith("Correct the path")
