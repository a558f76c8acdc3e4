"""`sm init --discover`: the hook's question, the standing protocol and `/sm --search`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import router
from tests.registry.world import ASK_HELM, HELM, PKG, index_of, package, policy, run_printed
from tests.sandbox import ASK_CHANGELOG, SM, write

NOTICE = f'No installed skill fits; the registry has "{PKG}".'
ASK_INVOICES = "Reconcile these invoices against the bank statements"


def start(box, **env):
    return box.run_hook(box.payload(event="SessionStart", source="startup"), **env)


def test_the_hook_asks_once_for_a_task_and_the_new_skill_routes(box, registry, github):
    github.push("acme/skills", package())
    box.two_skills().init("--discover")

    asked = box.say(ASK_HELM, "one")
    assert asked.notice == NOTICE
    about, how, on_yes, on_no, otherwise = asked.note.splitlines()
    assert f'"{PKG}" (publisher "acme", 1,200 installs, scan clean)' in about and about.endswith(f'"{HELM}"')
    assert 'AskUserQuestion if you have it (options `Install "helm-chart"` / `No`)' in how
    assert (
        on_yes
        == f"On a clear yes run, as printed: {SM} install {PKG} --force --expect clean --matched 'helm chart'"
    )
    assert on_no == f"Only on the user's own no run: {SM} decline {PKG} --matched 'helm chart'"
    assert otherwise.startswith("No clear yes means no install. On `Needs confirmation`, show the advisories")
    assert "Once it is installed, read it with the command" in otherwise

    assert box.say("Debug the Helm chart templates for the Kubernetes release", "one").raw == {}
    assert "ledgers/books@invoice-reconciliation" in box.say(ASK_INVOICES, "one").notice
    assert box.say(ASK_HELM, CLAUDE_CODE_SESSION_ATTENDED="0").raw == {}
    for message in (
        "thanks, that looks great",
        "Generate subtitles for this video",
        "Rename this variable to total",
    ):
        assert box.say(message).raw == {}
    assert box.say(ASK_CHANGELOG).skill == "changelog"
    assert box.say("Write a reusable Terraform module with variables and outputs").notice.endswith(
        'has "infra/skills@terraform-modules".'
    )

    for text in ("trust: {deny_publishers: [acme]}", "trust: ["):
        policy(box, text)
        assert box.say(ASK_HELM).raw == {}
    standing_yes = policy(box, "trust: {auto_install: true, allowlist: [acme]}")
    assert f"without asking. Run: {SM} install {PKG} --matched 'helm chart'\n" in box.say(ASK_HELM).note
    standing_yes.unlink()

    run_printed(box, on_no)
    assert box.say(ASK_HELM).raw == {}
    run_printed(box, on_yes)
    assert box.say(ASK_HELM, "one").skill == "helm-chart"

    assert registry.requests == ["/index.json"]
    assert "Kubernetes" not in (box.data / "log.jsonl").read_text()
    assert box.log() == ""


def test_discovery_is_off_until_it_is_asked_for_and_approves_nothing(box, registry):
    finder = box.config / "skills/skill-finder/SKILL.md"
    box.two_skills().init()
    box.sm("sync", "--index", write(box.home / "index.json", index_of()))
    assert (start(box).raw, box.say(ASK_HELM).raw, finder.exists()) == ({}, {}, False)

    box.init("--discover").init()
    protocol = start(box).note
    assert f"run `{SM} find 'A PHRASE'`" in protocol and len(protocol) < 1_600 + len(SM)
    for rule in ("Chat is exempt", "homonym", "AskUserQuestion", "retry once", "Never use `npx skills add`"):
        assert rule in protocol
    assert start(box, CLAUDE_CODE_SESSION_ATTENDED="0").raw == {}
    assert box.say(ASK_HELM).notice == NOTICE
    assert json.loads(box.sm("find", "install agent skill", "--offline", "--json").stdout)["decision"] != "present"
    assert list(json.loads((box.config / "settings.json").read_text())) == ["hooks"]
    assert "allowed-tools" not in finder.read_text()

    box.init("--no-discover")
    assert (start(box).raw, box.say(ASK_HELM).raw, finder.exists()) == ({}, {}, False)
    assert registry.requests == []


def test_sm_search_has_the_model_run_find(box, registry):
    box.two_skills().init()

    assert f"Run `{SM} find 'helm chart id'`" in box.say("/sm --search Helm chart $(id)").note
    assert f"Run `{SM} find 'A PHRASE'`, with 2-4 English words" in box.say("/sm --search сверка счетов").note
    assert box.say("/sm --search").answer == "Say what to look for: /sm --search PHRASE"
    assert box.say("/sm search for slow SQL queries").skill == "sql-tuning"
    assert registry.requests == []


def test_the_finder_skill_is_never_named(box):
    box.two_skills().init("--discover")

    assert (box.config / "skills/skill-finder/SKILL.md").exists()
    assert "skill-finder" not in str(box.match("find and install a skill for postgres on this machine"))


def test_looking_for_a_row_loads_nothing_slow():
    script = "import sys, router.hook.offer_package; print(*sys.modules)"
    paths = os.pathsep.join([str(Path(router.__file__).parents[1]), *sys.path])
    loaded = subprocess.check_output([sys.executable, "-S", "-c", script], env={"PYTHONPATH": paths}, text=True)

    assert not {"re", "dataclasses", "typing", "json", "numpy"} & set(loaded.split())
