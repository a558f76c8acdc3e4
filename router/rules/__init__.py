"""Rules that people write: where their files are. Until one exists, a message loads nothing else from here."""

import os

from router.hosts.host import Host, folder_from_environment
from router.storage import home

FILE = "rules.yaml"
SKILL_RULES_FILE = "skill-rules.json"


def rule_files(host: Host) -> dict[str, bool]:
    """Those that exist, the project's first, each with whether it is the project's."""
    users = [home(FILE)]
    if host.name != "roots":
        config = folder_from_environment("CLAUDE_CONFIG_DIR", "~/.claude")
        users.append(f"{config}/skills/{SKILL_RULES_FILE}")
    projects = []
    if host.project_folders:
        projects.append(f"{host.checkout}/.skill-matcher/{FILE}")
        projects += [f"{folder}/.claude/skills/{SKILL_RULES_FILE}" for folder in (host.project, host.checkout)]
    return {path: path not in users for path in dict.fromkeys(projects + users) if os.path.lexists(path)}
