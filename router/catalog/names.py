"""What to say when a name is no skill's."""

import os
from collections.abc import Iterable

from router.catalog import bare_name, shown_name
from router.errors import UserError

MOST_SUGGESTED = 3
SHORTEST_PART = 3


def name_on_disk(path: str) -> str:
    """What a skill or a command is called before its file is opened."""
    _, is_command, inside = path.rpartition("/commands/")
    if is_command and not path.endswith("/SKILL.md") and path.endswith(".md"):
        return inside.removesuffix(".md").replace("/", ":")
    return os.path.basename(path.removesuffix("/SKILL.md")).removesuffix(".md")


def held_back_error(name: str) -> UserError:
    return UserError(f"{shown_name(name)} is held back until its project is trusted. Run sm trust there.")


def unknown_skill(name: str, known: Iterable[str]) -> UserError:
    name = name[:200]
    if "/" in name or "\\" in name or name in (".", ".."):
        return UserError(f"No skill is named {name}: that is a path, and a skill is called by its name.")
    near = _near(name.lower(), known)
    if not near:
        return UserError(f"No skill is named {name}.")
    suggested = ", ".join(map(shown_name, near[:MOST_SUGGESTED]))
    if len(near) > MOST_SUGGESTED:
        suggested += f", or one of {len(near) - MOST_SUGGESTED:,} more"
    return UserError(f"No skill is named {name}. Did you mean {suggested}?")


def _near(typed: str, known: Iterable[str]) -> list[str]:
    """Names that are a slip or two away, and names that hold what was typed. The nearest come first."""
    from rapidfuzz.distance import OSA  # A large library, which a name that is found never needs.

    most_slips = max(1, len(typed) // 4)
    found = []
    for name in known:
        spelled = name.lower()
        slips = min(OSA.distance(typed, form) for form in (spelled, bare_name(spelled)))
        if slips <= most_slips or (len(typed) >= SHORTEST_PART and typed in spelled):
            found.append((slips, name))
    return [name for _, name in sorted(found)]
