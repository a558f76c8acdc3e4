"""What Claude Code's listing in a conversation adds to the skills on disk, and takes away.

It adds the bundled skills and those in folders that no walk reaches, and takes away those that it has not loaded.
"""

import os

from router.catalog import UNTAUGHT, Entry
from router.hosts.claude import NOTICE_SECONDS, Claude
from router.index.library import Library
from router.index.profile import Profile
from router.scoring.reasons import Barrier
from router.session.conversation import Conversation, HostListing
from router.storage import home
from router.storage.cache import Memo, read_cached, write_cached
from router.storage.log import log_failure
from router.system.paths import normpath
from router.text import timestamp

BUNDLED = frozenset(
    """claude-api code-review dataviz fewer-permission-prompts init keybindings-help loop plugin-authoring
    run security-review simplify update-config workflow-authoring""".split()
)
MOST_FILELESS = 200
# The bundled skills of the latest listing, for a conversation that has none yet.
_REMEMBERED = "bundled"
# The lexicon that it was profiled with, a description, and the profile.
Listed = tuple[str, str, bytes]
# By name and packed profile. Every message of a server meets the same ones.
_UNPACKED: dict[tuple[str, bytes], Profile] = Memo(lambda key: Profile(_entry(key[0]), key[1]), MOST_FILELESS)


def add_fileless(library: Library, listing: HostListing) -> None:
    has_own = listing.names or listing.unplaced or listing.fileless
    known: dict[str, Listed] = listing.fileless if has_own else _remembered()
    described = _newly_listed(library, listing)
    listing.library_digest = library.view.digest
    listing.unplaced = {}
    # Concept numbers belong to one lexicon, so a profile made with another is made again.
    described = {name: listed[1] for name, listed in known.items() if listed[0] != library.lexicon.path} | described
    if described:
        _profile(described, known, library)
    library.unindexed += [
        _UNPACKED[name, packed] for name, (_, _, packed) in known.items() if not library.has(name)
    ]


def _entry(name: str) -> Entry:
    return Entry(name, "bundled" if name in BUNDLED else "listed", "", False, UNTAUGHT, ())


def _newly_listed(library: Library, listing: HostListing) -> dict[str, str]:
    if not listing.unplaced:
        return {}
    from router.hosts.own_files import OWN_NAMES  # Only a new listing needs it.

    on_disk = {*OWN_NAMES, *library.names()}
    # If the disk has changed since the listing, a name with no file may be a skill just deleted.
    is_settled = listing.library_digest == library.view.digest and library.is_complete
    fileless = [
        (name, description)
        for name, description in listing.unplaced.items()
        if name not in on_disk and name.isprintable() and (is_settled or name in BUNDLED)
    ]
    return dict(fileless[: max(0, MOST_FILELESS - len(listing.fileless))])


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
            write_cached(bundled, _REMEMBERED)
        except OSError as error:
            log_failure(error)


def _packed(name: str, description: str, library: Library) -> bytes:
    from router.index.build.profiling import described_profile  # Only a new listing needs the heavy half.

    return bytes(described_profile(_entry(name), description, library.lexicon).packed)


def _remembered() -> dict[str, Listed]:
    return read_cached(home("cache", _REMEMBERED)) or {}


class Unloaded:
    """For the gate: why Claude Code would refuse a skill in this conversation."""

    def __init__(self, host: Claude, conversation: Conversation) -> None:
        self._host = host
        self._listing = conversation.listing
        self._progress = conversation.progress

    def barrier(self, profile: Profile) -> Barrier | None:
        if self._listing.lacks_skill_tool:
            return Barrier("no_skill_tool")
        if self._listing.holds(profile.name):
            return None
        if profile.paths and profile.entry.origin != "plugin" and not self._has_seen_its_files(profile):
            return Barrier("awaits_paths")
        if self._listing.names and "unlisted" not in profile.traits and not self._is_new(profile):
            return Barrier("not_loaded")
        return None

    def _has_seen_its_files(self, profile: Profile) -> bool:
        """The listing knows. Without one, the files that the model has touched must say."""
        project = f"{self._host.project}/"
        paths = map(normpath, self._progress.touched)
        touched = [path.removeprefix(project) for path in paths if path.startswith(project)]
        if self._listing.names or not touched:
            return False
        import fnmatch  # It loads re, which few messages need.

        return any(fnmatch.filter(touched, pattern.replace("**/", "*")) for pattern in profile.paths)

    def _is_new(self, profile: Profile) -> bool:
        """Whether the skill came, or was switched on, too recently for the listing to show it."""
        if not profile.entry.path:
            return False
        paths = self._host.settings_files()
        if profile.entry.origin != "plugin":  # The host watches which plugins are enabled, but not their files.
            # A folder that is moved or linked into place leaves its files' times as they were.
            paths += [profile.entry.path, os.path.dirname(profile.entry.path)]
        changed = max((os.lstat(path).st_ctime for path in paths if os.path.lexists(path)), default=0)
        is_after_listing = timestamp(changed) > self._listing.listed_at
        return is_after_listing and timestamp(changed + NOTICE_SECONDS) > self._progress.turn_at
