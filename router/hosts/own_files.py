"""The commands and the skill that `sm init` writes. They are the router's own, and are never routed to."""

from router.storage.files import read_or_empty

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.walk import Walk

MARK = "Installed by skill-matcher"
FINDER = "skill-finder"
SM_DESCRIPTION = "Pick the best skill for a task, or control skill routing (list, why, wrong, mute, teach, off)"
SKILL_DESCRIPTION = "Call an installed skill by name, as written"
OWN_NAMES = ("sm", "skill", FINDER)


def is_own_file(path: str) -> bool:
    return MARK.encode() in read_or_empty(path)


def drop_own_entries(walk: "Walk") -> None:
    """A skill of the user's that has one of these names stays."""
    for name in OWN_NAMES:
        if name in walk.entries and is_own_file(walk.entries[name].path):
            del walk.entries[name]
