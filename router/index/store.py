"""Reads an index file, as written by fitting.py."""

import marshal

from router.catalog.entry import Entry, Row
from router.index.profile import Profile
from router.language.terms import key_of
from router.storage.tables import Postings, Tables


def rare_pair_holders(library_size: int) -> int:
    """Most word pairs have this many holders or fewer. They are not listed, and all count as equally rare."""
    return 1 + library_size // 400


class Index(Tables):
    def __init__(self, path: str = "") -> None:
        super().__init__(path)
        self.size = self.count("entries")
        self._profiles: dict[int, Profile] = {}

    def skills_holding(self, key: int) -> Postings:
        """The counts are of all holders, and of those that have the term in their name or description."""
        return self.postings("terms", key)

    def skills_about(self, concept: int) -> Postings:
        return self.postings("concepts", concept)

    def skills_doing(self, job: str) -> Postings:
        return self.postings("jobs", key_of(job))

    def profile(self, number: int) -> Profile:
        if number not in self._profiles:
            entry = Entry(*marshal.loads(self.item("entries", number)))
            self._profiles[number] = Profile(entry, self.item("profiles", number))
        return self._profiles[number]

    def spelled(self, spelling: str) -> list[int]:
        numbers = self.postings("names", key_of(spelling))[2]
        return [number for number in numbers if spelling in self.profile(number).spellings()]

    def entries(self) -> dict[Row, int]:
        return {marshal.loads(self.item("entries", number)): number for number in range(self.size)}
