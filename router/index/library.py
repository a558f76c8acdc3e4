"""The skills that exist right now: an index, less what has gone, plus what it does not hold yet."""

from router.catalog.entry import Entry, Stamp, stamp
from router.index.profile import Profile
from router.index.store import Index, open_index
from router.index.view import View
from router.language.terms import key_of
from router.lexicon.store import Lexicon, open_lexicon
from router.storage.cache import Memo
from router.storage.tables import Tables, load_tables


class Library:
    def __init__(self, index: Index, lexicon: Lexicon, view: View) -> None:
        self.index = index
        self.lexicon = lexicon
        self.view = view
        self.unindexed: list[Profile] = []
        self.gone = set(view.hidden)  # The index's skills that were removed, or stand in `unindexed`.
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
        from router.index.build.profiling import read_profile

        return read_profile(
            Entry(entry.name, entry.origin, entry.path, entry.is_command, entry.lesson, now), self.lexicon
        )

    def holds(self, stem: str) -> bool:
        """Whether any skill or concept has this stem."""
        key = key_of(stem)
        in_index = self.index.skills_holding(key)[0] or any(profile.find(key) >= 0 for profile in self.unindexed)
        return bool(in_index or self.lexicon.concepts(stem)[1])

    def find(self, name: str) -> Profile | None:
        """The skill that a person means by a name, its bare form or its alias, in any case."""
        found = [profile for profile in self.unindexed if name.lower() in profile.spellings()]
        found += filter(None, map(self.profile, self.index.spelled(name.lower())))
        return min(
            found,
            key=lambda profile: (profile.name != name, profile.name.lower() != name.lower(), len(profile.name)),
            default=None,
        )

    def has(self, name: str) -> bool:
        """Under exactly this name."""
        indexed = filter(None, map(self.profile, self.index.spelled(name.lower())))
        return name in [profile.name for profile in (*indexed, *self.unindexed)]

    def require(self, name: str) -> Profile:
        if profile := self.find(name.removeprefix("/")):
            return profile
        from router.catalog.names import unknown_skill

        raise unknown_skill(name.removeprefix("/"), self.names())

    def entries(self) -> list[Entry]:
        indexed = [Entry(*row) for row, number in self.index.entries().items() if number not in self.gone]
        return indexed + [profile.entry for profile in self.unindexed]

    def problems(self) -> list[str]:
        """With the user's own files."""
        return list(dict.fromkeys([*self.view.problems, *self.lexicon.problems()]))

    def profiles(self) -> list[Profile]:
        return [self.index.profile(n) for n in range(self.index.size) if n not in self.gone] + self.unindexed

    def names(self) -> list[str]:
        indexed = [name for number, name in enumerate(self.index.names()) if number not in self.gone]
        return sorted(indexed + [profile.name for profile in self.unindexed])


def open_library(view: View) -> Library:
    """Empty if the view names no index."""
    if not view.lexicon_file:
        return Library(Index(), Lexicon(Tables()), view)
    index, lexicon = _OPENED[tuple((path, stamp(path)) for path in view.files)]
    return Library(index, lexicon, view)


def _open(stamped: tuple[tuple[str, Stamp], ...]) -> tuple[Index, Lexicon]:
    lexicon_file, *index_files = [path for path, _ in stamped]
    return open_index(index_files), open_lexicon(lexicon_file)


# A resident process keeps what it has looked up, for as long as the files stay the same.
_OPENED = Memo(_open, 1)


def load_library(view: View) -> Library:
    """For files that are about to be deleted."""
    return Library(Index(*map(load_tables, view.index_files)), Lexicon(load_tables(view.lexicon_file)), view)
