"""The index: which skills hold a term, a concept or a job. build/fitting.py writes its files."""

import marshal

from router.catalog import Entry, Row
from router.index.profile import Profile
from router.language.frequency import blend, frequency
from router.language.terms import key_of
from router.storage.cache import Memo
from router.storage.tables import Postings, Tables, open_tables

MOST_OPEN_PROFILES, MOST_REMEMBERED = 500, 3_000
# The background table counts as this many skills beside the library's own.
BACKGROUND_SKILLS = 30


def rare_pair_holders(library_size: int) -> int:
    """Most word pairs have this many holders or fewer. They are not listed, and all count as equally rare."""
    return 1 + library_size // 400


class Index:
    """One file; or a large one that all projects share, then a project's own. Skills are numbered through both."""

    def __init__(self, *layers: Tables) -> None:
        self.layers = layers or (Tables(),)
        self._first, *later = self.layers
        self._own = later[0] if later else None
        self._first_size = self._first.count("entries")
        self.size = sum([layer.count("entries") for layer in self.layers])
        self._profiles: dict[int, Profile] = Memo(self._read_profile, MOST_OPEN_PROFILES)
        # Each stem's key, its holders, and its rarity in this library.
        self.stems: dict[str, tuple[int, Postings, float]] = Memo(self._look_up, MOST_REMEMBERED)

    def skills_holding(self, key: int) -> Postings:
        """The counts are of all holders, and of those that have the term in their name or description."""
        return self._postings("terms", key)

    def skills_about(self, concept: int) -> Postings:
        return self._postings("concepts", concept)

    def skills_doing(self, job: str) -> Postings:
        return self._postings("jobs", key_of(job))

    def spelled(self, spelling: str) -> list[int]:
        numbers = self._postings("names", key_of(spelling))[2]
        return [number for number in numbers if spelling in self.profile(number).spellings()]

    def profile(self, number: int) -> Profile:
        return self._profiles[number]

    def entries(self) -> dict[Row, int]:
        return {marshal.loads(self._item("entries", number)): number for number in range(self.size)}

    def names(self) -> list[str]:
        """By number. Much quicker than the entries."""
        return [name for layer in self.layers if layer.path for name in marshal.loads(layer.array("names.all"))]

    def problems(self) -> list[str]:
        """A line for each skill file that could not be read as it was meant."""
        return [problem for layer in self.layers for problem in layer.texts("problems")]

    def _look_up(self, stem: str) -> tuple[int, Postings, float]:
        key, known, skills = key_of(stem), frequency(stem), self.size + BACKGROUND_SKILLS
        holders = self.skills_holding(key)
        skill_share = (holders[0] + BACKGROUND_SKILLS * known.skill_share + 0.3) / skills
        headline_share = (holders[1] + BACKGROUND_SKILLS * known.headline_share + 0.3) / skills
        return key, holders, blend(skill_share, headline_share, known.english_rarity)

    def _postings(self, name: str, key: int) -> Postings:
        first = self._first.postings(name, key)
        if not self._own:
            return first
        holders, headliners, numbers, weights = self._own.postings(name, key)
        if not holders:
            return first
        renumbered = [self._first_size + number for number in numbers]
        return first[0] + holders, first[1] + headliners, [*renumbered, *first[2]], [*weights, *first[3]]

    def _item(self, name: str, number: int) -> memoryview:
        if self._own and number >= self._first_size:
            return self._own.item(name, number - self._first_size)
        return self._first.item(name, number)

    def _read_profile(self, number: int) -> Profile:
        return Profile(Entry(*marshal.loads(self._item("entries", number))), self._item("profiles", number))


def open_index(files: list[str]) -> Index:
    return Index(*map(open_tables, files))
