"""The commands and the skill that `sm init` writes. They are the router's own, and are never routed to."""

from router.hosts import flag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.scan import Scan

MARK = "Installed by skill-matcher"
FINDER = "skill-finder"
OWN_NAMES = ("sm", "skill", FINDER)


def is_own_file(path: str) -> bool:
    return MARK.encode() in flag.read(path)


def drop_own_entries(scan: "Scan") -> None:
    """A skill of the user's that has one of these names stays."""
    for name in OWN_NAMES:
        if name in scan.entries and is_own_file(scan.entries[name].path):
            del scan.entries[name]
