"""Which skills exist. tests/clients compares the same rules with the real host's listing."""

import shutil

import pytest

from router.catalog import UNTAUGHT, Entry
from router.hosts.claude import Claude
from tests.sandbox import ASK_CHANGELOG, CHANGELOG, skill_text, write


def found(folder):
    return {name: entry.origin for name, entry in Claude(str(folder)).walk().entries.items()}


def install_plugin(box, name="kit", enabled=True):
    folder = box.config / f"plugins/cache/market/{name}/1.0"
    records = {f"{name}@market": [{"scope": "user", "installPath": str(folder)}]}
    write(box.config / "plugins/installed_plugins.json", {"version": 2, "plugins": records})
    write(box.config / "settings.json", {"enabledPlugins": {f"{name}@market": enabled}})
    return folder


def test_precedence_and_names(box):
    inner = box.project / "packages/app"
    (box.project / ".git").mkdir()
    box.skill("both", "User.")
    for name in ("both", "near", "far"):
        box.skill(name, "Parent.", root=box.project / ".claude/skills")
    nearest = box.skill("near", "Nearest.", root=inner / ".claude/skills")
    write(box.config / "commands/far.md", "A command loses to a skill.")
    write(box.config / "commands/git/sync.md", "Sync.")
    box.skill("deep", "Ignored.", root=box.config / "skills/both/node_modules")
    box.skill("other-agent", "Ignored.", root=box.project / ".agents/skills")
    write(box.config / "skills/flat.md", "Ignored.")

    assert found(inner) == {"both": "user", "near": "project", "far": "project", "git:sync": "user"}
    assert Claude(str(inner)).walk().entries["near"].path == str(nearest)


def test_the_search_stops_at_the_git_root(box):
    box.skill("outside", "Above.", root=box.project / ".claude/skills")
    (box.project / "repo/.git").mkdir(parents=True)

    assert found(box.project / "repo") == {}
    assert found(box.project / "plain") == {"outside": "project"}


def test_links_load_once(box):
    store = box.home / "store"
    box.skill("changelog", CHANGELOG, root=store)
    (store / "twice").symlink_to(store / "changelog")
    (store / "loop").symlink_to(store / "loop")
    box.config.mkdir()
    (box.config / "skills").symlink_to(store)

    assert found(box.project) == {"changelog": "user"}
    assert box.match(ASK_CHANGELOG)["skill"] == "changelog"


@pytest.mark.parametrize("enabled", [True, False])
def test_only_the_recorded_version_of_an_enabled_plugin_loads(box, enabled):
    folder = install_plugin(box, enabled=enabled)
    box.skill("changelog", CHANGELOG, root=folder / "skills")
    box.skill("orphan", CHANGELOG, root=folder.with_name("0.9") / "skills")

    assert found(box.project) == ({"kit:changelog": "plugin"} if enabled else {})


def test_a_plugins_copy_does_not_weaken_the_users_skill(box):
    alone = box.two_skills().match(ASK_CHANGELOG)
    box.skill("changelog", CHANGELOG, root=install_plugin(box) / "skills")

    beside = box.match(ASK_CHANGELOG)

    assert (beside["action"], beside["skill"]) == ("use", "changelog")
    assert beside["score"] == pytest.approx(alone["score"], abs=0.5)


@pytest.mark.parametrize(
    ("extra", "settings", "reason"),
    [
        ("disable-model-invocation: true\n", {}, "manual-only"),
        ('disable-model-invocation: "true"\n', {}, "manual-only"),
        ("", {"skillOverrides": {"changelog": "user-invocable-only"}}, "manual-only"),
        ("", {"skillOverrides": {"changelog": "off"}}, "switched off"),
        ("", {"permissions": {"deny": ["Skill(changelog)"]}}, "permission rule"),
        ("", {"permissions": {"deny": ["Skill"]}}, "permission rule"),
        ("paths: src/**\n", {}, "not loaded until"),
    ],
)
def test_what_the_model_cannot_invoke_is_never_named(box, extra, settings, reason):
    box.two_skills().skill("changelog", CHANGELOG, extra)
    write(box.project / ".claude/settings.local.json", settings)

    assert box.init().say(ASK_CHANGELOG).raw == {}
    assert reason in box.match(ASK_CHANGELOG)["reason"]


def test_switches_that_leave_a_skill_invocable(box):
    box.skill("changelog", CHANGELOG, "user-invocable: false\n")
    write(box.config / "settings.json", {"skillOverrides": {"changelog": "name-only"}})

    assert box.match(ASK_CHANGELOG)["skill"] == "changelog"


def test_a_relocated_config_folder_is_used_throughout(box, tmp_path):
    box.config = tmp_path / "elsewhere"
    box.env["CLAUDE_CONFIG_DIR"] = str(box.config)

    assert box.two_skills().init().say(ASK_CHANGELOG).skill == "changelog"
    box.say("/sm off")
    assert box.say(ASK_CHANGELOG).raw == {}
    assert not (box.home / ".claude").exists()


def test_changes_take_effect_on_the_next_message(box):
    box.skill("shipnotes", "Resize photos.")
    assert box.init().say(ASK_CHANGELOG).raw == {}

    write(box.config / "skills/shipnotes/SKILL.md", skill_text("shipnotes", CHANGELOG))
    assert box.say(ASK_CHANGELOG).skill == "shipnotes"
    box.settle()
    assert box.say(ASK_CHANGELOG).skill == "shipnotes"

    write(box.project / ".claude/settings.json", {"skillOverrides": {"shipnotes": "off"}})
    assert box.say(ASK_CHANGELOG).raw == {}

    box.skill("added", CHANGELOG, root=box.project / ".claude/skills")
    assert box.say(ASK_CHANGELOG).skill == "added"
    box.settle()

    shutil.rmtree(box.project / ".claude/skills/added")
    assert box.say(ASK_CHANGELOG).raw == {}
    assert box.log() == ""


def test_the_index_is_reused_across_conversations_and_projects(box):
    box.two_skills().init()
    [index] = (box.data / "cache/indexes").glob("*.index")
    written = index.stat().st_ctime_ns
    other = box.home / "other"
    (other / ".claude").mkdir(parents=True)

    assert (
        box.say(ASK_CHANGELOG).skill == box.say(ASK_CHANGELOG, CLAUDE_PROJECT_DIR=str(other)).skill == "changelog"
    )
    box.settle()
    assert [file.stat().st_ctime_ns for file in index.parent.glob("*.index")] == [written]


def problems(folder):
    return [fault.code for _, fault in Claude(str(folder)).walk().broken]


def test_only_the_signed_in_accounts_synced_skills_load(box):
    box.skill("pdf", CHANGELOG, root=box.config / "skills/synced/org_me")
    box.skill("old", CHANGELOG, root=box.config / "skills/synced/org_other")
    assert (found(box.project), problems(box.project)) == ({}, [])

    write(box.home / ".claude.json", {"oauthAccount": {"organizationUuid": "org", "accountUuid": "me"}})
    write(box.project / ".claude/settings.json", {"syncClaudeAiSkills": False})
    assert (found(box.project), problems(box.project)) == ({"anthropic-skills:pdf": "user"}, [])

    write(box.project / ".claude/settings.local.json", {"syncClaudeAiSkills": False})
    assert found(box.project) == {}


def test_managed_skills_and_settings_are_the_strongest(box, monkeypatch):
    managed = box.home / "managed"
    monkeypatch.setenv("CLAUDE_CODE_MANAGED_SETTINGS_PATH", str(managed))
    winner = box.two_skills().skill("changelog", CHANGELOG, root=managed / ".claude/skills")
    write(
        box.config / "settings.json", {"skillOverrides": {"sql-tuning": "on"}, "permissions": {"deny": ["Skill"]}}
    )
    write(managed / "managed-settings.json", {"skillOverrides": {"sql-tuning": "on"}})
    write(managed / "managed-settings.d/10.json", {"skillOverrides": {"sql-tuning": "off"}})
    write(managed / "managed-settings.d/20.json", {"allowManagedPermissionRulesOnly": True})

    walk = Claude(str(box.project)).walk()
    assert walk.entries["changelog"].path == str(winner)
    assert (walk.switches["off"], walk.switches["denied"]) == (["sql-tuning"], [])

    write(managed / "managed-settings.d/30.json", {"strictPluginOnlyCustomization": ["skills"]})
    assert (found(box.project), problems(box.project)) == ({"changelog": "user"}, ["only-plugins-allowed"])


def test_what_the_environment_changes_gets_its_own_view(box, monkeypatch):
    box.skill("one", CHANGELOG, root=install_plugin(box) / "skills")
    (box.home / "moved").mkdir()
    (box.config / "plugins/installed_plugins.json").rename(box.home / "moved/installed_plugins.json")
    keys = {Claude(str(box.project)).key}

    for name, value in [("PLUGIN_CACHE_DIR", "~/moved"), ("DISABLE_BUNDLED_SKILLS", "1")]:
        monkeypatch.setenv(f"CLAUDE_CODE_{name}", value)
        keys.add(Claude(str(box.project)).key)

    assert len(keys) == 3
    assert found(box.project) == {"kit:one": "plugin"}
    assert Claude(str(box.project)).walk().switches["origins_off"] == ["bundled"]


def test_a_plugin_that_does_not_load_says_why(box):
    folder = install_plugin(box)
    assert problems(box.project) == ["plugin-folder-missing"]

    write(folder / ".claude-plugin/plugin.json", {"skills": ["./typo", "../other"], "commands": "./gone.md"})
    assert problems(box.project) == ["plugin-path-missing", "plugin-path-outside", "plugin-path-missing"]

    write(box.config / "plugins/known_marketplaces.json", {"market": {}})
    write(box.config / "settings.json", {"enabledPlugins": {"new@market": True, "inner@builtin": True}})
    assert problems(box.project) == ["plugin-not-installed"]


def test_a_wildcard_rule_bars_skills_with_and_without_a_file(box):
    write(box.two_skills().config / "settings.json", {"permissions": {"deny": ["Skill(skill:*l*g)"]}})
    host = Claude(str(box.project))
    walk = host.walk()
    fileless = [Entry(name, "bundled", "", False, UNTAUGHT, ()) for name in ("blog", "loop")]

    barred = [entry.name for entry in [*walk.entries.values(), *fileless] if host.barrier(entry, "", walk.switches)]

    assert barred == ["changelog", "sql-tuning", "blog"]


def test_another_programs_event_is_not_claudes(box, monkeypatch):
    host = Claude(str(box.project))
    copilots = {"hook_event_name": "UserPromptSubmit", "session_id": "a", "timestamp": "2026-01-01T00:00:00Z"}
    assert not host.is_own_event(copilots)
    assert not host.is_own_event(box.payload(cursor_version="2.0"))

    monkeypatch.setenv("COPILOT_CLI", "1")
    assert not host.is_own_event(copilots)
    assert host.is_own_event(box.payload())
