"""What to say when a name is no skill's."""

from collections.abc import Iterable

from router.errors import UserError


def unknown_skill(name: str, known: Iterable[str]) -> UserError:
    from rapidfuzz import process, utils

    if "/" in name or "\\" in name or name in (".", ".."):
        return UserError(f"No skill is named {name[:200]}: that is a path, and a skill is called by its name.")
    found = process.extract(name[:200], sorted(known), processor=utils.default_process, limit=3, score_cutoff=70)
    near = f" Did you mean {', '.join(near for near, _, _ in found)}?" if found else ""
    return UserError(f"No skill is named {name[:200]}.{near}")
