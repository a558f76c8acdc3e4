"""Skill folders, plugins and settings laid out in every way that the router has a rule for."""

import subprocess

from tests.sandbox import skill_text, write

MANUAL = "disable-model-invocation"
BODY = "\n# The first line\n\nMore.\n"
FRONTMATTER = {
    "colon": "description: Helper: does things",
    "colon-at-end": "description: Does these:",
    "colon-and-comment": "description: Helper: before # after",
    "colon-and-quotes": 'description: Helper: say "go" or it\'s C:\\new',
    "comment": "description: before # after",
    "comment-and-colon-elsewhere": "description: before # after\nargument-hint: a: b",
    "folded": "description: >\n  One\n  two.",
    "literal": "description: |\n  One\n  two.\n\n  Three.",
    "literal-and-colon": "description: |\n  One\n  two.\nargument-hint: a: b",
    "continued": "description: One\n  two.",
    "next-line": "description:\n  One two.",
    "single-quoted": "description: 'It''s quoted'",
    "escapes": 'description: "One\\ntwo \\u00e9"',
    "bad-escape": 'description: "Match \\d+"',
    "quoted-over-lines": 'description: "One\n  two"',
    "quoted-then-colon": 'description: "Quoted" then: more',
    "bracket": "description: [beta] Does things",
    "star": "description: *Bold* start",
    "backtick": "description: `code` start",
    "at": "description: @someone said",
    "dash": "description: - Does things",
    "bar": "description: | Does things",
    "angle": "description: > Does things",
    "bang": "description: !important things",
    "ampersand": "description: &more things",
    "number": "description: 42",
    "boolean": "description: true",
    "empty": "description:",
    "list": "description: [a, b]",
    "mapping": "description:\n  a: b",
    "twice": "description: First.\ndescription: Second.",
    "tab-after-key": "description:\tTabbed.",
    "tab-indent": "description: Fine.\nmetadata:\n\ta: b",
    "no-space": "description:Tight.",
    "indented": "  description: Indented.",
    "unknown-alias": "description: Fine.\nglobs: *.py",
    "two-hints": "description: Fine.\nargument-hint: [a] [b]",
    "list-and-colon": "description: [a, b]\nargument-hint: a: b",
    "digit-key": "description: Fine.\nkey2: a: b",
    "nested-colon": "description: Fine.\nmetadata:\n  note: a: b",
    "control": "description: Fine.\nnote: a\x1bb",
    "no-description": "name: no-description",
    "alias": "name: other-name\ndescription: Aliased.",
    "when": "description: Does things.\nwhen_to_use: On Mondays.",
    "when-hyphens": "description: Does things.\nwhen-to-use: On Mondays.",
    "quoted-then-more": f'description: "Quoted" then more\n{MANUAL}: true',
    "quoted-twice": f'description: "Quoted" and "again"\n{MANUAL}: true',
    "continued-colon": f"description: One\n  two: three\n{MANUAL}: true",
    "model-only": "description: Fine.\nuser-invocable: false",
    "tools": "description: Fine.\nallowed-tools: Bash",
    "paths": "description: Fine.\npaths: src/**",
    "paths-list": "description: Fine.\npaths:\n  - '*.py'",
    "paths-all": "description: Fine.\npaths: '**'",
    "paths-empty": "description: Fine.\npaths: []",
    **{
        f"manual-{number}": f"description: Fine.\n{MANUAL}: {value}"
        for number, value in enumerate(
            ["true", '"true"', "yes", "True", "TRUE", "on", "1", "y", "2", "false", "no", "0"]
        )
    },
}
PLAIN = f"---\ndescription: Plain café.\n---\n{BODY}"
FILES = {
    **{name: f"---\n{keys}\n---\n{BODY}" for name, keys in FRONTMATTER.items()},
    "bom": PLAIN.encode("utf-8-sig"),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "crlf-colon": PLAIN.replace("Plain", "Plain:").replace("\n", "\r\n"),
    "latin-1": PLAIN.encode("latin-1"),
    "no-frontmatter": BODY,
    "empty-frontmatter": f"---\n---\n{BODY}",
    "blank-first": f"\n{PLAIN}",
    "unclosed": f"---\ndescription: Plain.\n{BODY}",
    "spaced-fences": PLAIN.replace("---", "---  "),
    "long-fence": f"---\ndescription: Plain.\n-----\n{BODY}",
    "glued-fence": f"---\ndescription: Plain.---\n{BODY}",
    "indented-fence": f"---\ndescription: Plain.\n  ---\n{BODY}",
}


def git(box, *arguments, cwd=None):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(
        ["git", *identity, *arguments], cwd=cwd or box.project, env=box.env, check=True, capture_output=True
    )


def skills(root, *names):
    """Each is described by where it is, so that a listing shows which of two namesakes won."""
    for name in names:
        write(
            root / name / "SKILL.md", f"---\ndescription: In {'/'.join((root / name).parts[-5:])}.\n---\nSteps.\n"
        )


def commands(root, *names):
    for name in names:
        write(root / f"{name}.md", f"---\ndescription: In {'/'.join((root / name).parts[-5:])}.\n---\nSteps.\n")


def odd_files(root):
    for name, content in FILES.items():
        write(root / name / "SKILL.md", content)


def rival_folders(box, launch):
    """For a launch two folders below the root of a repository."""
    user, near, far = box.config, launch / ".claude", box.project / ".claude"
    skills(user / "skills", "everywhere", "simplify", ".dotted", "with space", "Upper", "upper", "group/nested")
    skills(near / "skills", "everywhere", "near-and-far", "near-skill")
    skills(far / "skills", "everywhere", "near-and-far", "far-skill")
    skills(launch.parent / ".claude/skills", "between")
    skills(launch / "below/.claude/skills", "below")
    skills(launch / ".agents/skills", "other-agent")
    commands(user / "commands", "far-skill", "command", "ns/inner", "ns/deep/inner", ".hidden/inner")
    commands(near / "commands", "command", "near-and-far-command", "everywhere")
    commands(far / "commands", "near-and-far-command", "far-command")
    skills(user / "commands", "skill-among-commands", "ns/skill")
    commands(user / "commands/skill-among-commands", "reference")
    commands(user / "skills", "flat", "lower-case/skill")
    write(user / "commands/bare.md", BODY)
    write(user / "commands/notes.txt", BODY)
    write(user / "commands/manual.md", skill_text("manual", "Typed only.", f"{MANUAL}: true\n"))


def links(box):
    store, root = box.home / "store", box.config / "skills"
    skills(store, "folder", "file")
    commands(store, "command", "commands/inner")
    for link, target in {
        root / "linked-folder": "folder",
        box.project / ".claude/skills/linked-again": "folder",
        root / "linked-file/SKILL.md": "file/SKILL.md",
        root / "dangling": "nowhere",
        box.config / "commands/linked-command.md": "command.md",
        box.config / "commands/linked-commands": "commands",
    }.items():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(store / target)


def switches(box, launch):
    skills(box.config / "skills", "off", "typed-only", "name-only", "back-on")
    write(box.config / "skills/off-by-alias/SKILL.md", skill_text("nickname", "Aliased."))
    commands(box.config / "commands", "off-command")
    overrides = {"typed-only": "user-invocable-only", "name-only": "name-only"}
    overrides |= dict.fromkeys(["off", "back-on", "off-command", "nickname", "plain:one"], "off")
    write(box.config / "settings.json", {"skillOverrides": overrides})
    write(launch / ".claude/settings.json", '\ufeff{"skillOverrides": {"back-on": "on"}}')


def settings_in_each(box, *folders):
    """Each settings file switches off a skill of its own, and all of them disagree about one more."""
    for place, folder in enumerate(folders):
        for name in ("settings", "settings.local"):
            skills(box.config / "skills", f"{folder.name}-{name}", "disputed")
            overrides = {f"{folder.name}-{name}": "off", "disputed": "on" if place else "off"}
            write(folder / f".claude/{name}.json", {"skillOverrides": overrides})


def marketplace(folder, **plugins):
    """Takes each plugin's entry, less its name. A plugin is in the folder of that name unless its entry differs."""
    entries = [{"name": name, "source": f"./{name}", **entry} for name, entry in plugins.items()]
    listing = {
        "name": folder.name,
        "owner": {"name": "Test"},
        "metadata": {"pluginRoot": "./shelf"},
        "plugins": entries,
    }
    write(folder / ".claude-plugin/marketplace.json", listing)
    return folder


def manifest(folder, **fields):
    write(folder / ".claude-plugin/plugin.json", {"name": folder.name, **fields})
    return folder


def plugins(client, launch):
    box = client.box
    market, remote = box.home / "market", box.home / "remote"
    manifests = {
        "plain": {},
        "renamed": {"name": "new-name"},
        "more": {"skills": ["./extra", "./single"], "commands": ["./other", "./loose.md"]},
        "inline": {"commands": {"mapped": {"source": "./loose.md"}}},
        "disabled": {},
        "for-project": {},
        "for-local": {},
        "elsewhere": {},
        "never-installed": {},
    }
    for name, fields in manifests.items():
        manifest(market / name, **fields)
    for name in [*manifests, "no-manifest", "picked", "withdrawn"]:
        skills(market / name, "skills/one", "skills/two", "extra/three", "single")
        commands(market / name, "commands/go", "commands/ns/inner", "other/run", "loose")
    write(market / "plain/skills/undescribed/SKILL.md", BODY)
    write(market / "plain/commands/bare.md", BODY)
    write(market / "plain/skills/aliased/SKILL.md", skill_text("nick", "Aliased."))
    write(market / "plain/skills/manual/SKILL.md", skill_text("manual", "Typed only.", f"{MANUAL}: true\n"))
    write(market / "plain/skills/scoped/SKILL.md", skill_text("scoped", "For sources.", "paths: src/**\n"))
    write(manifest(market / "rooted") / "SKILL.md", skill_text("at-root", "At the plugin's root."))
    skills(market / "skills", "chosen", "passed-over")
    skills(manifest(box.config / "skills/in-skills") / "skills", "one")
    skills(market / "shelf/shelved/skills", "one")
    skills(market / "plain/commands", "skill")
    skills(box.config / "skills", "both")
    manifest(box.config / "skills/both")
    for name in ("cloned", "cloned-elsewhere", "cloned-at-root"):
        skills(manifest(remote / name, version="1.0.0") / "skills", "one")
        for arguments in (["init"], ["add", "."], ["commit", "-m", "First"]):
            git(box, *arguments, cwd=remote / name)
    entries = {name: {} for name in [*manifests, "no-manifest", "rooted", "withdrawn"]}
    entries["picked"] = {"skills": ["./skills/one", "./single"], "strict": False}
    entries["shelved"] = {"source": "shelved"}
    entries["whole"] = {"source": "./", "skills": ["./skills/chosen"], "strict": False}
    entries |= {repo.name: {"source": {"source": "url", "url": repo.as_uri()}} for repo in remote.iterdir()}

    client.run("plugin", "marketplace", "add", marketplace(market, **entries))
    scopes = {
        "for-project": ("project", launch),
        "for-local": ("local", launch),
        "elsewhere": ("project", remote),
        "cloned-elsewhere": ("project", remote),
        "cloned-at-root": ("local", box.project),
    }
    for name in sorted(entries.keys() - {"never-installed"}):
        scope, cwd = scopes.get(name, ("user", launch))
        client.run("plugin", "install", f"{name}@market", "--scope", scope, cwd=cwd)
    del entries["withdrawn"]
    marketplace(market, **entries)
    client.run("plugin", "disable", "disabled@market", cwd=launch)
    enabled = {f"{name}@market": True for name in ("never-installed", "elsewhere", "cloned-elsewhere")}
    write(launch / ".claude/settings.local.json", {"enabledPlugins": enabled})
    skills(market / "plain/skills", "added-after-install")
    skills(remote / "cloned/skills", "added-after-install")
    skills(box.config / "plugins/cache/market/cloned/0.9.0/skills", "orphan")
