"""policy.yaml: the order of its rules, the spellings that a deny list covers, and files that cannot be read."""

import json

from tests.registry.world import HELM, PKG, fill, index_of, last_line, package, policy, row
from tests.sandbox import write


def test_the_first_rule_that_applies_wins(box):
    popular = {"installs": 5_000, "scan": "clean"}
    cases = {
        "anthropics/denied": (popular, "deny"),
        "anthropics/dirty": ({**popular, "scan": "dirty"}, "deny"),
        "anthropics/estimated": ({"installs": None, "installsPrior": 9_000, "scan": "clean"}, "ask"),
        "anthropics/advised": ({**popular, "scanAdvisories": ["quotes curl"]}, "ask"),
        "anthropics/alarm": ({**popular, "scan": "dirty", "scanFindings": ["x.py: os.environ"]}, "ask"),
        "anthropics/unscanned": ({}, "ask"),
        "anthropics/clean": ({"scan": "clean"}, "auto"),
        "somebody/popular": (popular, "auto"),
        "somebody/unscanned": ({"installs": 5_000}, "ask"),
        "somebody/less": ({**popular, "installs": 4_999}, "ask"),
    }
    rows = [row(f"{source}@word{n}x", HELM, **fields) for n, (source, (fields, _)) in enumerate(cases.items())]
    index = write(box.home / "index.json", index_of(*rows))

    def decisions(trust):
        policy(box, f"trust:\n  deny_skills: [anthropics/denied]\n{trust}")
        phrases = (" ".join(row["name"] for row in group) for group in (rows[:4], rows[4:8], rows[8:]))
        replies = (json.loads(box.sm("find", phrase, "--index", index, "--json").stdout) for phrase in phrases)
        return {row["pkg"].partition("@")[0]: row["policy"] for reply in replies for row in reply["rows"]}

    expected, on = {source: decision for source, (_, decision) in cases.items()}, "  auto_install: true\n"
    assert decisions("") == {source: decision.replace("auto", "ask") for source, decision in expected.items()}
    assert decisions(on) == expected
    assert decisions(f"{on}  auto_threshold: {{min_installs: 4999, require_clean_scan: no}}") == (
        expected | {"somebody/unscanned": "auto", "somebody/less": "auto"}
    )
    assert decisions(f"{on}  allowlist: [https://github.com/Somebody, forge.invalid/anthropics]") == (
        expected | {"anthropics/clean": "ask", "somebody/less": "auto"}
    )


def test_a_deny_list_holds_however_either_side_is_spelled(box, github):
    github.push("acme/skills", package(under="skills/charts/"))
    spellings = [
        "ACME/Skills@Helm-Chart",
        "acme/skills.git@helm-chart",
        "github.com/acme/skills@helm-chart",
        "https://www.GitHub.com:443/%61cme/skills.git/@helm-chart",
        "https://user:token@github.com/acme/skills@helm-chart",
        "git@github.com:acme/skills.git@helm-chart",
        "ssh://git@github.com/acme/skills#main@helm-chart",
        f"file://{github.folder}/acme/skills@helm-chart",
        # These name it only once it has been fetched.
        "acme/skills",
        "acme/skills@charts",
        "https://github.com/acme/skills/tree/main/skills/charts",
    ]
    cases = [("deny_skills", PKG, spec) for spec in spellings]
    cases += [("deny_publishers", "acme", spec) for spec in spellings[:8]]
    cases += [("deny_skills", entry, PKG) for entry in (*spellings[:6], "acme/skills", "acme/skills@*")]
    cases += [("deny_publishers", entry, PKG) for entry in ("@Acme", "acme/*", "https://github.com/acme/")]
    cases += [("deny_skills", "acme/skills@Helm Chart", PKG)]

    for key, entry, spec in cases:
        policy(box, f'trust:\n  allowlist: [acme]\n  auto_install: true\n  {key}: ["{entry}"]\n')
        shown = PKG if "token" in entry else entry
        assert last_line(box.sm("install", spec, "--force", status=1)) == (
            f"Error: Refused by policy: {shown} is in trust.{key}. Nothing was installed."
        )
    assert not (box.config / "skills").exists()
    assert "token" not in (box.data / "log.jsonl").read_text()


def test_a_name_in_any_script_is_denied_locked_and_restored_as_itself(box, github):
    denied, allowed = ["周报", "हिंदी-लेखन"], "月报"
    files = {}
    for number, name in enumerate([*denied, allowed]):
        files |= package(name, under=f"skills/{number}/")
    github.push("acme/skills", files)
    policy(box, f"trust:\n  deny_skills: [{', '.join(f'acme/skills@{name}' for name in denied)}]\n")

    for name in denied:
        assert f"@{name} is in trust.deny" in box.sm("install", f"acme/skills@{name}", "--force", status=1).stderr
    box.sm("install", f"acme/skills@{allowed}", "--force")
    (box.config / "skills" / allowed).rename(box.home / "away")
    assert box.sm("install", "--locked").stdout == f"{allowed}: restored\n"


def test_no_other_name_index_or_mirror_gets_past_a_dirty_verdict(box, github):
    github.push("acme/skills", package(under="charts/"))
    dirty = row("acme/skills@charts", HELM, scan="dirty", scanFindings=["curl "])
    box.sm("sync", "--index", write(box.home / "dirty.json", index_of(dirty)))

    clean, mirror = write(box.home / "clean.json", index_of()), f"file://{github.folder}/acme/skills@helm-chart"

    for arguments in (["acme/skills"], [PKG], [PKG, "--index", clean], [mirror]):
        assert last_line(box.sm("install", *arguments, "--force", status=1)) == (
            'Error: Refused by policy: the registry\'s scan is dirty ("curl"). Nothing was installed.'
        )


def test_a_mirror_does_not_inherit_the_installs_of_its_original(box, github):
    github.push("acme/skills", package())
    box.sm(
        "sync", "--index", write(box.home / "index.json", index_of(row(PKG, HELM, installs=9_000, scan="clean")))
    )
    policy(box, "trust:\n  auto_install: true\n")

    assert "Needs confirmation" in box.sm("install", f"file://{github.folder}/acme/skills", status=1).stdout
    assert "Installed helm-chart" in box.sm("install", PKG).stdout


def test_a_policy_that_cannot_be_read_stops_every_install_and_names_the_line(box):
    folder = fill(box.home / "source", package())
    for text, problem in [
        ("trust:\n  deny_skills: [a/b@c\nscan: {}\n", "line 3: did not find expected ',' or ']'"),
        ("trust:\n\tauto_install: no\n", "line 2: found character that cannot start any token"),
        ("trust:\n  deny_publisher: [evil]\n", "line 2: trust.deny_publisher is not a setting"),
        ("trust:\ndeny_skills: [a/b@c]\n", "line 2: deny_skills is not a setting"),
        ("trust:\n  deny_skills: [a/b]\n  deny_skills: []\n", "line 3: trust.deny_skills is given twice"),
        ("trust:\n  auto_install: maybe\n", "line 2: trust.auto_install must be true or false"),
        ("scan:\n  max_archive_kb: 2 MB\n", "line 2: scan.max_archive_kb must be a whole number"),
        ("trust:\n  deny_publishers: evil, worse\n", "line 2: evil, worse is not one name"),
        ("trust:\n  deny_publishers: evil;worse\n", "line 2: evil;worse is not one name"),
        ("trust:\n  deny_publishers:\n    - “evil”\n", "line 3: “evil” is not one name"),
        ("trust:\n  deny_publishers: [evil-*]\n", "line 2: evil-* is a pattern"),
        ("trust:\n  deny_publishers:\n    -evil\n", "line 3: each item of trust.deny_publishers needs a space"),
        ("scan:\n  deny_if_contains:\n    -sudo\n    -curl\n", "line 3: each item of scan.deny_if_contains needs"),
        ("scan:\n  deny_if_contains: sudo, curl\n", "line 2: sudo, curl is not one name"),
        ("scan:\n  deny_if_contains: ['*.sh']\n", "line 2: *.sh is a pattern; write .ext"),
        ("trust:\n  deny_skills:\n    - pdf\n", "line 3: pdf is not a package"),
        ("trust:\n  deny_skills:\n    - a: b\n", "line 3: each item of trust.deny_skills must be text"),
        ("trust: {}\n# café\n".encode("cp1252"), "line 2: it is not UTF-8 text"),
        ("trust: {}\n\0", "line 2: it holds the control character '\\x00'"),
        ("- trust\n", "line 1: the file must hold `key: value` lines"),
    ]:
        path = policy(box, text)
        line = last_line(box.sm("install", folder, "--force", status=1))
        assert line.startswith(f"Error: {path}, {problem}") and line.endswith("until it is mended.")
    for command in (["install", "--locked"], ["update"], ["find", "helm chart"]):
        assert "line 1" in box.sm(*command, status=1).stderr
    assert "line 1" in box.sm("doctor", status=1).stdout
    assert not (box.config / "skills").exists()

    policy(box, "\ufefftrust:\r\n  deny_publishers:\tevil\t# tabs\r\n  allowlist:\r\n")
    assert "evil is in trust.deny_publishers" in box.sm("install", "evil/x@y", status=1).stderr
