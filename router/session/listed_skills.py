"""Skills known only from the host's listing: the bundled ones, and those in folders that no scan reaches."""

from router.catalog.entry import UNTAUGHT, Entry
from router.index.library import Library
from router.index.profile import Profile
from router.session.conversation import Conversation
from router.storage.cache import pack, read_cached
from router.storage.files import write_atomically
from router.storage.home import home, private_path
from router.storage.log import log_failure

BUNDLED = frozenset(
    """claude-api code-review dataviz fewer-permission-prompts init keybindings-help loop plugin-authoring
    run security-review simplify update-config workflow-authoring""".split()
)
MOST_FILELESS = 200
# The bundled skills of the latest listing, for a conversation that has none yet.
_REMEMBERED = ("cache", "bundled")
# The lexicon that it was profiled with, a description, and the profile.
Listed = tuple[str, str, bytes]


def add_fileless(library: Library, conversation: Conversation) -> None:
    has_own = conversation.listing or conversation.unplaced or conversation.fileless
    known: dict[str, Listed] = conversation.fileless if has_own else _remembered()
    described = _newly_listed(library, conversation)
    conversation.library_digest, conversation.unplaced = library.view.digest, {}
    # Concept numbers belong to one lexicon, so a profile made with another is made again.
    described = {name: listed[1] for name, listed in known.items() if listed[0] != library.lexicon.path} | described
    if described:
        _profile(described, known, library)
    for name, (_, _, packed) in known.items():
        on_disk = library.find(name)
        if not on_disk or on_disk.name != name:
            library.unindexed.append(Profile(_entry(name), packed))


def _entry(name: str) -> Entry:
    return Entry(name, "bundled" if name in BUNDLED else "listed", "", False, UNTAUGHT, ())


def _newly_listed(library: Library, conversation: Conversation) -> dict[str, str]:
    if not conversation.unplaced:
        return {}
    from router.hosts.own_files import OWN_NAMES

    on_disk = {*OWN_NAMES, *library.names()}
    # If the disk has changed since the listing, a name with no file may be a skill just deleted.
    is_settled = conversation.library_digest == library.view.digest and library.is_complete
    fileless = [
        (name, description)
        for name, description in conversation.unplaced.items()
        if name not in on_disk and name.isprintable() and (is_settled or name in BUNDLED)
    ]
    return dict(fileless[: max(0, MOST_FILELESS - len(conversation.fileless))])


def _profile(described: dict[str, str], known: dict[str, Listed], library: Library) -> None:
    remembered = _remembered()
    for name, description in described.items():
        earlier = remembered.get(name, ("", "", b""))
        # In a large library the host drops descriptions, so one seen earlier is kept.
        wanted = library.lexicon.path, description or earlier[1]
        known[name] = (
            earlier if earlier[2] and earlier[:2] == wanted else (*wanted, _packed(name, wanted[1], library))
        )
    bundled = {name: listed for name, listed in known.items() if name in BUNDLED}
    if bundled != remembered:
        try:
            write_atomically(private_path(*_REMEMBERED), pack(bundled))
        except OSError as error:
            log_failure(error)


def _packed(name: str, description: str, library: Library) -> bytes:
    from router.catalog.skill import Skill
    from router.index.build.profiling import profile_of

    return bytes(profile_of(_entry(name), Skill(description), library.lexicon).packed)


def _remembered() -> dict[str, Listed]:
    return read_cached(home(*_REMEMBERED)) or {}
