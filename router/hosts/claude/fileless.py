"""Skills known only from the host's listing: the bundled ones, and those in folders that no scan reaches."""

from router.catalog.entry import Entry
from router.home import home, log_failure, private_path, write_atomically
from router.index.library import Library
from router.index.profile import Profile
from router.sealed import read_sealed, seal
from router.session.conversation import Conversation

BUNDLED = frozenset(
    """claude-api code-review dataviz fewer-permission-prompts init keybindings-help loop plugin-authoring
    run security-review simplify update-config workflow-authoring""".split()
)
MOST_FILELESS = 200
# The bundled skills of the latest listing, for a conversation that has none yet.
_REMEMBERED = ("cache", "bundled")
# A description, and the profile made of it.
Listed = dict[str, tuple[str, bytes]]


def add_fileless(library: Library, conversation: Conversation) -> None:
    if conversation.unplaced:
        _place(library, conversation)
    conversation.library_digest = library.digest
    for name, (_, packed) in (conversation.fileless or ({} if conversation.listing else _remembered())).items():
        on_disk = library.find(name)
        if not on_disk or on_disk.name != name:
            library.unindexed.append(Profile(_entry(name), packed))


def _entry(name: str) -> Entry:
    return Entry(name, "bundled" if name in BUNDLED else "listed", "", False, ())


def _place(library: Library, conversation: Conversation) -> None:
    on_disk, remembered = set(library.names()), _remembered()
    # If the disk has changed since the listing, a name with no file may be a skill just deleted.
    is_settled = conversation.library_digest == library.digest and library.is_complete
    for name, description in conversation.unplaced.items():
        is_fileless = name not in on_disk and (is_settled or name in BUNDLED)
        if is_fileless and name.isprintable() and name != "sm" and len(conversation.fileless) < MOST_FILELESS:
            known = remembered.get(name)
            # In a large library the host drops descriptions, so one seen earlier is kept.
            conversation.fileless[name] = (
                known if known and description in (known[0], "") else _listed(name, description)
            )
    conversation.unplaced = {}
    bundled = {name: listed for name, listed in conversation.fileless.items() if name in BUNDLED}
    if bundled != remembered:
        try:
            write_atomically(private_path(*_REMEMBERED), seal(bundled))
        except OSError as error:
            log_failure(error)


def _listed(name: str, description: str) -> tuple[str, bytes]:
    from router.catalog.skill import Skill
    from router.index.profiling import profile_of

    return description, profile_of(_entry(name), Skill(description)).packed


def _remembered() -> Listed:
    return read_sealed(home(*_REMEMBERED)) or {}
