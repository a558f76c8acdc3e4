"""Tells the builds of one skill apart, in a repository that holds one for each agent."""

import re

# The folders that may hold a host's build, the best first.
_OWN_FOLDERS = {
    "claude": (".claude", "claude", "claude-code"),
    "codex": (".codex", "codex", ".agents"),
    "gemini": (".gemini", "gemini", "gemini-cli", ".agents"),
    "kiso": (".kiso", "kiso", ".agents"),
}
_AGENTS = "claude|claude-code|codex|gemini|gemini-cli|kiso|cursor|copilot|opencode|windsurf"
_AGENT_FOLDER = re.compile(rf"(?:^|(?<=/))(?:\.?(?:{_AGENTS})/|\.[\w-]+/skills/)")


def for_host(descriptions: dict[str, str], host: str) -> list[str]:
    """Of the folders that hold a skill of one name, each with its description, those that suit the host."""
    builds = [folder for folder in descriptions if _AGENT_FOLDER.search(folder)]
    if len({_AGENT_FOLDER.split(folder)[0] for folder in builds}) > 1 and len(set(descriptions.values())) > 1:
        return list(descriptions)  # They belong to different parts of the repository.
    own = _own_builds(builds, host)
    is_built_for_each = len(builds) > len(own)
    is_one_skill = len(set(descriptions.values())) == 1
    if own and (is_built_for_each or is_one_skill):
        return own
    return [folder for folder in descriptions if folder in own or folder not in builds]


def _own_builds(builds: list[str], host: str) -> list[str]:
    for name in _OWN_FOLDERS.get(host, (f".{host}", host)):
        if own := [folder for folder in builds if name in folder.split("/")[:-1]]:
            return own
    return []
