"""Where a stranger's link may lead: to a skill, and never to just any file of the user's."""

from router.system.paths import is_within

# A note or an article may have a description too, but it has other keys beside it.
_SKILL_KEYS = frozenset(
    """
    name description when_to_use license compatibility metadata version author tags triggers keywords allowed-tools
    argument-hint arguments disable-model-invocation user-invocable model effort context agent hooks paths shell
    """.split()
)


def is_skill_by_place(real_path: str, real_boundary: str) -> bool:
    """Whether its place alone makes a file fit to read. A project's own .env is no more a skill than ~/.netrc."""
    if real_path.endswith("SKILL.md"):
        return True
    if not real_path.endswith(".md"):
        return False
    is_installed_command = "/.claude/commands/" in real_path
    return is_installed_command or is_within(real_path, real_boundary)


def is_skill_by_keys(keys: dict[str, object]) -> bool:
    return bool(keys.get("description")) and keys.keys() <= _SKILL_KEYS
