"""Why a skill, a folder or a plugin does not load as written: each code, with its sentence and its remedy."""

_MEND = "Mend or remove it."
_DESCRIBE = "Add a description: line that says what the skill does and when to use it."
_RENAME = "Give it a name: of lower-case letters, digits and hyphens."
_SAVE_AS_UTF8 = "Save the file as UTF-8."
_MOVE_UP = "Move or link each skill directly into the skills folder."

WORDING = {
    "": ("", ""),
    # Files
    "unreadable": ("{cause}", _MEND),
    "empty": ("the file is empty", _MEND),
    "not-utf8": ("not UTF-8 text: save it as UTF-8", _SAVE_AS_UTF8),
    "bad-settings": ("cannot be read as {format}: {cause}", _MEND),
    # Frontmatter
    "no-frontmatter": (
        "no frontmatter: the file must open with a block between two --- lines",
        "Open the file with ---, name: and description: lines, and a closing ---.",
    ),
    "late-frontmatter": ("no frontmatter: a blank line or a space stands before its opening ---", "Delete it."),
    "bad-yaml": (
        "the frontmatter is not valid YAML, so all its keys are lost: line {line}",
        "Mend that line. Any text, quotes included, is safe indented on the line after `KEY: >`.",
    ),
    "yaml-over-limit": (
        "the frontmatter is too costly to read, so all its keys are lost: line {line}: {cause}",
        "Write the values out plainly, with no aliases or deep nesting.",
    ),
    "needs-quotes": ("a frontmatter value needs quotes: line {line}", "Put the value in quotes."),
    "no-description": ("no description", _DESCRIBE),
    "empty-block": ("no description: its > or | block scalar is empty", _DESCRIBE),
    "description-not-text": ("no description: it is a list or a mapping, and must be text", _DESCRIBE),
    # Names
    "shadowed": ("duplicate name {name}: shadowed by {path}", "Rename or remove one of the two."),
    "name-not-one-line": ("its name is not one line", _RENAME),
    "name-is-path": ("its name is a path", _RENAME),
    "name-unprintable": ("its name holds control characters, or is not UTF-8", _RENAME),
    "name-too-long": ("{host} takes no name of more than {longest} characters", _RENAME),
    "no-name": ("no name: {host} needs one in the frontmatter", _RENAME),
    # Folders and links
    "dangling-link": ("dangling link", "Point the link at the skill again, or delete it."),
    "link-to-file": ("a link to a file, not to a folder", "Link the skill's folder."),
    "link-to-no-skill": (
        "a link to something that is not a skill, so it is not read",
        "Link only to a SKILL.md, to its folder, or to a command that has a description. Or copy it here.",
    ),
    "unreadable-folder": ("the folder cannot be read", _MEND),
    "no-skill-file": ("no SKILL.md", "Add a SKILL.md, or move the folder away."),
    "misnamed-skill-file": ("no SKILL.md: {name} must have exactly that name", "Rename the file."),
    "one-too-deep": ("no SKILL.md: the skills inside it are one folder too deep", _MOVE_UP),
    "too-deep": ("no SKILL.md: the skills inside it lie too deep, as {path} does", _MOVE_UP),
    "too-many-paths": (
        "its links lead to more than {most:,} files and folders elsewhere, and the rest are not searched",
        "Link each skill's own folder.",
    ),
    # Plugins
    "plugin-not-installed": (
        "the plugin {plugin} is enabled, but not installed",
        "Install it with /plugin, or take it out of enabledPlugins.",
    ),
    "plugin-withdrawn": (
        "the plugin {plugin} is enabled, but its marketplace no longer lists it",
        "List it there again, or take it out of enabledPlugins.",
    ),
    "plugin-bad-name": ("the plugin's name is not one short word", "Correct the name in its plugin.json."),
    "plugin-folder-missing": ("the folder of the plugin {plugin} is missing", "Install the plugin again."),
    "plugin-path-missing": (
        "the plugin {plugin} declares a path that does not exist",
        "Correct the path in its plugin.json or its marketplace entry, or tell its author.",
    ),
    "plugin-path-outside": (
        "the plugin {plugin} declares a path outside its folder",
        "Move those files into the plugin, or tell its author.",
    ),
    # One host's own rules
    "reserved-name": ("Claude Code keeps this folder's name for the skills that it syncs", "Rename the folder."),
    "only-plugins-allowed": (
        "managed settings allow only the skills of plugins (strictPluginOnlyCustomization)",
        "Ask your administrator, or move the skills into a plugin.",
    ),
    "linked-skill-file": ("{host} does not follow a link to SKILL.md: link the folder", "Link the skill's folder."),
    "byte-order-mark": ("{host} takes no byte order mark: save it as plain UTF-8", _SAVE_AS_UTF8),
}


class Problem(str):
    """The sentence, which carries its code and its remedy. Logic goes by `code`, and never by the words."""

    code: str
    remedy: str
    discreet: str  # The sentence without what it quotes of the file, for a project that is not trusted.


def problem(code: str, quotation: str = "", **facts: object) -> Problem:
    """`facts` fill the sentence in. `quotation` ends it, and is the only part that may hold the file's text."""
    template, remedy = WORDING[code]
    sentence = template.format(**facts)
    found = Problem(f"{sentence}: {quotation}" if quotation else sentence)
    found.code = code
    found.remedy = remedy
    found.discreet = sentence
    return found


NO_PROBLEM = problem("")
