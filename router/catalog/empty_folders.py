"""Says why a folder among the skills holds no SKILL.md."""

import os

from router.catalog.problems import NO_PROBLEM, Problem, problem
from router.system.paths import relpath, scandir

# A cloned repository may keep its skills as deep as plugins/NAME/skills/NAME.
DEEPEST_SEARCH = 4
MOST_SEARCHED = 300
_NEVER_SEARCHED = (".git", ".venv", "node_modules")


def why_no_skill(folder: str) -> Problem:
    """No problem for a folder that was never meant as a skill."""
    if not os.path.exists(folder) or os.path.islink(f"{folder}/SKILL.md"):
        return problem("dangling-link")
    if not os.path.isdir(folder):
        return problem("link-to-file")
    if not os.access(folder, os.R_OK | os.X_OK):
        return problem("unreadable-folder")
    for name in sorted(os.listdir(folder)):
        if name.lower().startswith("skill.md"):
            return problem("misnamed-skill-file", name=name)
    is_plugin = os.path.exists(f"{folder}/.claude-plugin/plugin.json")
    if is_plugin or os.path.basename(folder).startswith((".", "__")):
        return NO_PROBLEM
    inner = _nearest_skill(folder)
    if not inner:
        return problem("no-skill-file")
    if os.path.dirname(inner) == folder:
        return problem("one-too-deep")
    return problem("too-deep", path=relpath(inner, os.path.dirname(folder)))


def _nearest_skill(folder: str) -> str:
    """The folder of the shallowest skill below, or ""."""
    level = [folder]
    for _ in range(DEEPEST_SEARCH):
        level = [child for parent in level for child in _subfolders(parent)][:MOST_SEARCHED]
        for child in level:
            if os.path.isfile(f"{child}/SKILL.md"):
                return child
    return ""


def _subfolders(folder: str) -> list[str]:
    try:
        with scandir(folder) as children:
            folders = [child for child in children if child.is_dir(follow_symlinks=False)]
    except OSError:
        return []
    return sorted(child.path for child in folders if child.name not in _NEVER_SEARCHED)
