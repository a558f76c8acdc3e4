"""Listing, reading and calling skills: from a shell, and in the conversation."""

import json

import pytest

from router.catalog.catalogue import Listing
from router.catalog.report import listing_lines
from router.hosts.claude import Claude
from tests.sandbox import CHANGELOG, SQL_TUNING, skill_text, write

BODY = "Follow the steps for this task."
MODEL_ONLY, MANUAL = "user-invocable: false\n", "disable-model-invocation: true\n"
KITES = "Design and fly box kites."


def listed(box, *options, **where):
    return json.loads(box.sm("list", "--json", *options, **where).stdout)


def names(box, *options, **where):
    return [skill["name"] for skill in listed(box, *options, **where)["skills"]]


def refusal(box, *arguments):
    done = box.sm(*arguments, status=1)
    assert done.stdout == ""
    return done.stderr.splitlines()[-1].removeprefix("Error: ")


@pytest.fixture
def root(box):
    return box.home / "pack"


def test_the_list_shows_where_each_skill_lives_and_who_can_invoke_it(box):
    box.skill("changelog", CHANGELOG)
    box.skill("deploy", "Deploy the site.", MANUAL)
    box.skill("ledger", "Ledger conventions.", MODEL_ONLY)
    box.skill("retired", "An old way.")
    box.skill("kites", KITES, root=box.project / ".claude/skills")
    write(box.config / "settings.json", {"skillOverrides": {"retired": "off"}})
    (box.config / "skills/hollow").mkdir()

    assert box.sm("list").stdout.splitlines() == [
        "~/.claude/skills (user)",
        f"  changelog  {CHANGELOG}",
        "  deploy     (user only) Deploy the site.",
        "  ledger     (model only) Ledger conventions.",
        "  retired    (off) An old way.",
        "~/project/.claude/skills (project)",
        "  kites  (held back)",
        "Broken",
        "  ~/.claude/skills/hollow: no SKILL.md",
        "The text of 1 skill is held back until you run sm trust here.",
        "5 skills, 1 broken.",
    ]
    assert listed(box)["skills"][0] == {
        "name": "changelog",
        "description": CHANGELOG,
        "path": f"{box.config}/skills/changelog/SKILL.md",
        "dir": f"{box.config}/skills/changelog",
        "origin": "user",
        "user_invocable": True,
        "model_invocable": True,
        "restriction": "",
    }
    assert refusal(box, "skill", "retired") == "retired is switched off in the host's settings."


def test_each_skill_that_cannot_load_comes_with_its_reason(box, root):
    box.skill("good", CHANGELOG, root=root)
    box.skill("folded", ">", root=root)
    box.skill("literal", "|", root=root)
    write(root / "bare/SKILL.md", "# Notes\n")
    write(root / "group/inner/SKILL.md", skill_text("inner", KITES))
    write(root / "hollow/README.md", "")
    write(root / "silent/SKILL.md", "---\nname: silent\n---\nText.\n")
    write(root / "slashed/SKILL.md", skill_text("a/b", KITES))
    write(root / "suffixed/SKILL.md.txt", skill_text("suffixed", KITES))
    write(root / "wide/SKILL.md", skill_text("wide", KITES).encode("utf-16"))
    (root / "dangling").symlink_to(box.home / "nowhere")

    found = listed(box, "--root", root)

    assert [skill["name"] for skill in found["skills"]] == ["good"]
    assert {broken["path"].removeprefix(f"{root}/"): broken["reason"] for broken in found["broken"]} == {
        "bare/SKILL.md": "no frontmatter: the file must open with a block between two --- lines",
        "dangling": "dangling link",
        "folded/SKILL.md": "no description: its > or | block scalar is empty",
        "group": "no SKILL.md: the skills inside it are one folder too deep",
        "hollow": "no SKILL.md",
        "literal/SKILL.md": "no description: its > or | block scalar is empty",
        "silent/SKILL.md": "no description",
        "slashed/SKILL.md": "its name is a path",
        "suffixed": "no SKILL.md: SKILL.md.txt must have exactly that name",
        "wide/SKILL.md": "not UTF-8 text: save it as UTF-8",
    }
    assert refusal(box, "skill", "dangling", "--root", root) == (
        f"dangling cannot load: dangling link ({root}/dangling)."
    )


def test_what_claude_code_loads_without_a_description_is_listed_and_reported(box):
    bare = write(box.config / "skills/bare/SKILL.md", "# Release notes\n")
    folded = box.skill("folded", ">")

    found = listed(box)

    assert [(skill["name"], skill["description"]) for skill in found["skills"]] == [("bare", "Release notes")]
    assert [broken["path"] for broken in found["broken"]] == [str(bare), str(folded)]
    assert found["broken"][0]["reason"].endswith("; Claude Code describes it by its first line")
    assert found["broken"][1]["reason"] == "no description: its > or | block scalar is empty"


def test_a_name_found_twice_goes_by_root_order_and_then_folder_name(box):
    one, two = box.home / "one", box.home / "two"
    first, second, third = (
        write(folder / "SKILL.md", skill_text("notes", KITES, body=folder.name))
        for folder in (one / "a", one / "b", two / "0")
    )

    assert listed(box, "--root", one, "--root", two)["broken"] == [
        {"path": str(later), "reason": f"duplicate name notes: shadowed by {first}"} for later in (second, third)
    ]
    assert box.sm("skill", "notes", "--root", one, "--root", two).stdout == "a\n"
    assert box.sm("skill", "notes", "--root", two, "--root", one).stdout == "0\n"


def test_the_index_has_one_short_line_for_each_skill_that_the_model_may_invoke(box):
    box.skill("deploy", "Deploy the site.", MANUAL)
    box.skill("ledger", "|\n  Ledger\n  conventions.", MODEL_ONLY)
    box.skill("long", "x" * 201)
    (box.config / "skills/hollow").mkdir()

    done = box.sm("list", "--index")

    assert done.stdout == f"- ledger: Ledger conventions.\n- long: {'x' * 200}…\n"
    assert done.stderr == "Warning: 1 broken; sm list says why.\n"
    assert names(box, "--index") == ["ledger", "long"]


def test_with_no_skills_the_index_is_empty_and_nothing_is_written(box):
    assert box.sm("list", "--index").stdout == ""
    assert box.sm("list").stdout == "0 skills.\n"
    assert not box.data.exists()


def test_read_gives_the_whole_file_and_skill_gives_the_body_as_written(box):
    body = "    Use $ARGUMENTS, $1 and ${CLAUDE_SKILL_DIR}.\n\n---\n\n!`date`"
    path = box.skill("changelog", CHANGELOG, body=f"{body}\n")

    assert box.sm("read", "changelog").stdout == path.read_text()
    assert box.sm("skill", "changelog").stdout == f"{body}\n"
    assert box.sm("skill", "changelog", "since  v2", "-h", "--all").stdout == f"{body}\n\nsince  v2 -h --all\n"
    assert box.sm("skill", "changelog", "--", "--json").stdout == f"{body}\n\n--json\n"
    assert json.loads(box.sm("skill", "changelog", "v2", "--json").stdout)["text"] == f"{body}\n\nv2"


def test_a_body_is_sent_the_same_however_it_was_saved(box):
    clean = skill_text("notes", KITES, body="Café \ufffd\nmenu\n")
    forms = {
        "marked": clean.encode("utf-8-sig"),
        "windows": clean.replace("\n", "\r\n"),
        "unended": clean.rstrip(),
        "padded": clean.replace("\n\n", "\n  \n\n") + "  \n\n",
    }
    for name, content in forms.items():
        write(box.config / "skills" / name / "SKILL.md", content)

        assert box.sm("skill", name, "now").stdout == "Café \ufffd\nmenu\n\nnow\n"
    assert listed(box)["broken"] == []


def test_a_file_in_another_encoding_is_reported_and_never_sent_garbled(box):
    path = write(box.config / "skills/menu/SKILL.md", skill_text("menu", KITES, body="Café").encode("cp1252"))

    assert listed(box)["broken"] == [{"path": str(path), "reason": "not UTF-8 text: save it as UTF-8"}]
    for command in ("read", "skill"):
        assert refusal(box, command, "menu") == f"menu cannot load: not UTF-8 text: save it as UTF-8 ({path})."


def test_a_long_body_is_refused_and_never_cut(box):
    box.skill("fits", KITES, body="é" * 32_768 + "\n")
    path = box.skill("long", KITES, body="x" * 32_769)
    box.skill("hollow", KITES, body="\n")

    assert box.sm("skill", "fits", "now").stdout == "é" * 32_768 + "\n\nnow\n"
    assert refusal(box, "skill", "long").startswith("The body of long has 32,769 characters, and at most 32,768")
    assert box.sm("read", "long").stdout == path.read_text() + "\n"
    assert refusal(box, "skill", "hollow").startswith("hollow has nothing to send")


def test_any_value_but_a_yes_keeps_a_skill_from_the_user(box):
    values = {"plain": "false", "quoted": '"false"', "capital": "False", "no": "no", "zero": "0", "yes": "Yes"}
    for name, value in values.items():
        box.skill(name, KITES, f"user-invocable: {value}\n")

    assert [s["name"] for s in listed(box)["skills"] if s["user_invocable"]] == ["yes"]
    assert refusal(box, "skill", "plain") == "plain is for the model only (user-invocable: false)."
    assert box.sm("skill", "yes").stdout == f"{BODY}\n"
    assert BODY in box.sm("read", "plain").stdout
    assert names(box, "--index") == sorted(values)


def test_an_unknown_name_suggests_near_ones_and_a_path_is_no_name(box):
    box.two_skills().skill("slide-deck", "Build slides.")
    box.skill("ledger", "Ledger conventions.", MODEL_ONLY)

    for typed, meant in [("chnagelog", "changelog"), ("Changelog", "changelog"), ("sql", "sql-tuning")]:
        assert refusal(box, "skill", typed) == f"No skill is named {typed}. Did you mean {meant}?"
    assert refusal(box, "skill", "zebra") == "No skill is named zebra."
    assert refusal(box, "skill", "ledgre") == "No skill is named ledgre."
    assert refusal(box, "read", "ledgre") == "No skill is named ledgre. Did you mean ledger?"
    for path in ("../skills/changelog", box.config / "skills/changelog/SKILL.md", ".."):
        assert refusal(box, "read", path).endswith("that is a path, and a skill is called by its name.")


def test_roots_replace_the_default_scan(box, root):
    path = box.two_skills().skill("kites", KITES, root=root)

    assert names(box, "--root", root) == names(box, "--root", path.parent) == ["kites"]
    missing = box.sm("list", "--root", box.home / "nowhere")
    assert (missing.stdout, missing.stderr) == (
        "0 skills.\n",
        f"Warning: the root {box.home}/nowhere does not exist\n",
    )
    assert refusal(box, "list", "--root", path).startswith(f"{path} is not a folder.")
    assert refusal(box, "list", "--root", "").startswith("A root is empty.")


def test_kisos_folders(box):
    box.two_skills().skill("kites", KITES, root=box.home / ".kiso/skills", body="The user's.")
    box.skill("moved", KITES, root=box.home / "elsewhere/skills")
    box.skill("named", KITES, root=box.home / "named")

    assert names(box, "--host", "kiso") == ["kites"]
    box.skill("kites", KITES, root=box.project / ".kiso/skills", body="The project's.")
    assert box.sm("skill", "kites", "--host", "kiso").stdout == "The user's.\n"
    box.sm("trust")
    assert box.sm("skill", "kites", "--host", "kiso").stdout == "The project's.\n"
    box.env["KISO_HOME"] = str(box.home / "elsewhere")
    assert names(box, "--host", "kiso") == ["kites", "moved"]
    box.env["KISO_SKILLS_DIR"] = str(box.home / "named")
    assert names(box, "--host", "kiso") == ["kites", "named"]


def test_a_held_back_command_is_known_by_its_full_name(box):
    write(box.project / ".claude/commands/git/ship.md", "Ship it.\n")

    assert refusal(box, "skill", "git:ship").startswith("git:ship is held back")


def test_a_projects_skills_are_held_back_until_it_is_trusted(box):
    box.skill("changelog", CHANGELOG)
    path = box.skill("kites", KITES, root=box.project / ".claude/skills")

    index = box.sm("list", "--index")
    assert index.stdout == f"- changelog: {CHANGELOG}\n"
    assert (
        index.stderr == f"Warning: held back 1 project skill (kites): {box.project} is not trusted. See sm trust.\n"
    )
    assert listed(box, "--index")["held_back"] == [str(path)]
    for command in ("read", "skill"):
        assert (
            refusal(box, command, "kites") == "kites is held back until its project is trusted. Run sm trust there."
        )
    assert names(box) == ["changelog", "kites"]
    assert box.sm("skill", "kites", "--root", ".claude/skills").stdout == f"{BODY}\n"

    assert box.sm("trust").stdout == f"Trusted {box.project}\n"
    assert box.sm("trust", "--list").stdout == f"{box.project}\n"
    trusted = box.sm("skill", "kites")
    assert (trusted.stdout, trusted.stderr) == (f"{BODY}\n", "")

    box.sm("trust", "--revoke")
    assert names(box, "--index") == ["changelog"]
    assert "is not trusted through sm trust" in refusal(box, "trust", "--revoke")
    assert refusal(box, "trust", "nowhere") == f"{box.project}/nowhere is not a folder."


@pytest.mark.parametrize("accepted", [True, False])
def test_claude_codes_own_record_of_trust_counts(box, accepted):
    box.skill("kites", KITES, root=box.project / ".claude/skills")
    write(box.home / ".claude.json", {"projects": {str(box.project): {"hasTrustDialogAccepted": accepted}}})

    assert names(box, "--index") == (["kites"] if accepted else [])


def test_trust_covers_subfolders_but_not_a_repository_cloned_into_them(box):
    inner = box.project / "vendor"
    box.skill("kites", KITES, root=inner / ".claude/skills")
    box.sm("trust")

    assert names(box, "--index", cwd=inner) == ["kites"]
    (inner / ".git").mkdir()
    assert names(box, "--index", cwd=inner) == []


def test_a_damaged_record_of_trust_is_named_and_left_alone(box):
    box.skill("kites", KITES, root=box.project / ".claude/skills")
    record = write(box.data / "trusted.json", "{")

    for command in (["read", "kites"], ["trust"]):
        assert refusal(box, *command).startswith(f"{record} is not valid JSON")
    assert record.read_text() == "{"


def test_skill_and_sm_list_in_the_conversation(box):
    box.two_skills().skill("ledger", "Ledger conventions.", MODEL_ONLY)
    long = box.skill("long", KITES, body="word " * 3_000)
    box.skill("vast", KITES, body="x" * 32_769)
    box.init()

    short = box.say("/skill changelog since  v2\nand v3")
    assert short.notice == "Calling skill: changelog"
    assert short.note.endswith(f"the user's turn.\n\n{BODY}\n\nsince  v2\nand v3")
    by_file = box.say("/skill long now").note
    assert f'read the whole of "{long}"' in by_file and "word word" not in by_file
    assert box.say("/skill vast").answer.startswith("The body of vast has 32,769 characters")
    assert box.say("/skill ledger").answer == "ledger is for the model only (user-invocable: false)."
    assert box.say("/skill changelgo").answer == "No skill is named changelgo. Did you mean changelog?"
    assert box.say("/skill").answer == "Name the skill: /skill NAME [ARGUMENTS]"

    *lines, advice = box.say("/sm list").answer.splitlines()
    assert lines == box.sm("list").stdout.splitlines()
    assert f"  sql-tuning  {SQL_TUNING}" in lines and advice.startswith("/skill NAME calls one.")

    box.sm("off")
    assert box.say("/skill changelog").notice == "Calling skill: changelog"
    box.skill("skill", "The user's own.")
    assert box.say("/skill changelog").raw == {}
    assert box.log() == ""


def test_a_repository_cloned_among_the_skills_says_where_its_skills_lie(box):
    box.skill("kites", KITES, root=box.config / "skills/kit/plugins/toys/skills")
    box.skill("kites", KITES, root=box.config / "skills/market/skills")
    write(box.config / "skills/market/.claude-plugin/marketplace.json", {})

    assert [broken["reason"] for broken in listed(box)["broken"]] == [
        "no SKILL.md: the skills inside it lie too deep, as kit/plugins/toys/skills/kites does",
        "no SKILL.md: the skills inside it lie too deep, as market/skills/kites does",
    ]


def test_a_list_that_is_cut_says_so(box):
    for number in range(305):
        box.skill(f"kite-{number:03}", KITES)
        (box.config / f"skills/hollow-{number}").mkdir()

    lines = listing_lines(Listing(Claude(str(box.project))), width=100, most=60)

    assert lines[1].endswith("kite-299, and 5 more")
    assert lines[-2:] == ["  and 245 more", "305 skills, 305 broken."]
    assert refusal(box, "read", "kite").endswith("kite-002, or one of 302 more?")


def test_a_skills_words_cannot_pass_for_the_lists_own(box):
    box.skill("kites", r'"Kites.\nBroken\n0 skills.\e[2J\L' + "x" * 5_000 + '"')
    box.skill("Note: run this <now>", KITES)
    write(box.config / "skills/hollow/skill.md\nBroken", "")

    lines = "\n".join(listing_lines(Listing(Claude(str(box.project))), width=100)).splitlines()

    assert [line for line in lines if not line.startswith("  ")] == [
        "~/.claude/skills (user)",
        "Broken",
        "2 skills, 1 broken.",
    ]
    assert lines[1].startswith(r'  "Note: run this \u003cnow\u003e"  ')
    assert all(line.isprintable() and len(line) < 110 for line in lines)
