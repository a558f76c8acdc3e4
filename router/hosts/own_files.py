"""The commands and the skill that `sm init` writes, or the plugin brings. They are never routed to."""

from router.catalog import Entry
from router.storage.files import read_bounded

MARK = "Installed by skill-matcher"
PLUGIN = "skill-matcher"
FINDER = "skill-finder"
SM_DESCRIPTION = "Pick the best skill for a task, or control skill routing (list, why, wrong, mute, teach, off)"
SKILL_DESCRIPTION = "Call an installed skill by name, as written"
OWN_NAMES = ("sm", "skill", FINDER)
_PLUGIN_NAMES = (f"{PLUGIN}:sm", f"{PLUGIN}:skill")
_LARGEST_FILE = 100_000


def is_own_file(path: str) -> bool:
    try:
        return f"# {MARK}".encode() in read_bounded(path, _LARGEST_FILE)
    except (OSError, ValueError):
        return False


def drop_own_entries(entries: dict[str, Entry]) -> None:
    """A skill of the user's that has one of these names stays."""
    for name in (*OWN_NAMES, *_PLUGIN_NAMES):
        if name in entries and is_own_file(entries[name].path):
            del entries[name]
