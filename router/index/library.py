"""The skills that exist right now: an index, less what has gone, plus what it does not hold yet."""

from router.catalog.entry import Entry, stamp
from router.index.profile import Profile
from router.index.store import Index

MANUAL_ONLY = "is manual-only: the model cannot invoke it"


class Gate:
    """Says why a skill cannot be used. A host adds its own reasons."""

    def barrier(self, profile: Profile) -> str:
        """Completes "NAME ...", or is empty. A MANUAL_ONLY skill still competes; any other is left out."""
        if "unreadable" in profile.traits:
            return f"cannot be read: {profile.problem}"
        return MANUAL_ONLY if "manual_only" in profile.traits else ""

    def last_used(self) -> dict[str, str]:
        return {}


class Library:
    def __init__(self, index: Index, digest: str = "") -> None:
        self.index = index
        self.digest = digest
        self.gate = Gate()
        self.switches: dict[str, list[str]] = {}
        self.unindexed: list[Profile] = []
        self.gone: set[int] = set()  # The index's skills that were removed, or stand in `unindexed`.
        self.is_complete = True  # False while a builder reads more new files than a message can wait for.

    @property
    def size(self) -> int:
        return self.index.size - len(self.gone) + len(self.unindexed)

    def profile(self, number: int) -> Profile | None:
        """One of the index's skills as its file is now, or None if it has gone."""
        if number in self.gone:
            return None
        profile = self.index.profile(number)
        entry = profile.entry
        if not entry.path or (now := stamp(entry.path)) == entry.stamp:
            return profile
        if not now:
            return None
        from router.index.profiling import read_profile

        return read_profile(Entry(entry.name, entry.origin, entry.path, entry.is_command, now))

    def competes(self, profile: Profile) -> bool:
        return self.gate.barrier(profile) in ("", MANUAL_ONLY)

    def find(self, name: str) -> Profile | None:
        """The skill that a person means by a name, its bare form or its alias, in any case."""
        found = [profile for profile in self.unindexed if name.lower() in profile.spellings()]
        found += filter(None, map(self.profile, self.index.spelled(name.lower())))
        return min(found, key=lambda profile: (profile.name != name, len(profile.name)), default=None)

    def entries(self) -> list[Entry]:
        indexed = [Entry(*row) for row, number in self.index.entries().items() if number not in self.gone]
        return indexed + [profile.entry for profile in self.unindexed]

    def names(self) -> list[str]:
        return sorted(entry.name for entry in self.entries())
