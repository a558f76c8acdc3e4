"""Reads an index file: SQLite, written once by fitting.py and never changed."""

import marshal

# The sqlite3 package adds nothing that is used here, and its imports take a quarter of the hook's budget.
from _sqlite3 import connect

from router.catalog.entry import Entry, Row
from router.index.profile import Profile

SCHEMA = """
CREATE TABLE skills (id INTEGER PRIMARY KEY, entry BLOB);
CREATE TABLE profiles (id INTEGER PRIMARY KEY, profile BLOB);
CREATE TABLE stems (key INTEGER PRIMARY KEY, holders INTEGER, headliners INTEGER, ids BLOB, weights BLOB);
CREATE TABLE names (spelling BLOB, id INTEGER, PRIMARY KEY (spelling, id)) WITHOUT ROWID;
"""

# How many skills hold a stem, how many in name or description, and the strongest holders' ids and weights.
Postings = tuple[int, int, bytes, bytes]
NO_POSTINGS: Postings = (0, 0, b"", b"")


def rare_pair_holders(library_size: int) -> int:
    """Most word pairs have this many holders or fewer. They get no row, and all count as equally rare."""
    return 1 + library_size // 400


class Index:
    def __init__(self, path: str = "") -> None:
        """With no path, an empty index."""
        escaped = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
        self._db = connect(f"file:{escaped}?immutable=1" if path else ":memory:", uri=True, check_same_thread=False)
        if not path:
            self._db.executescript(SCHEMA)
        self.size: int = self._db.execute("SELECT coalesce(max(id) + 1, 0) FROM skills").fetchone()[0]
        self._profiles: dict[int, Profile] = {}
        self._postings: dict[int, Postings] = {}

    def postings(self, key: int) -> Postings:
        if key not in self._postings:
            row = self._db.execute("SELECT holders, headliners, ids, weights FROM stems WHERE key = ?", (key,))
            self._postings[key] = row.fetchone() or NO_POSTINGS
        return self._postings[key]

    def profile(self, number: int) -> Profile:
        if number not in self._profiles:
            row = self._db.execute(
                "SELECT entry, profile FROM skills JOIN profiles USING (id) WHERE id = ?", (number,)
            )
            entry, packed = row.fetchone()
            self._profiles[number] = Profile(Entry(*marshal.loads(entry)), packed)
        return self._profiles[number]

    def spelled(self, spelling: str) -> list[int]:
        found = self._db.execute("SELECT id FROM names WHERE spelling = ?", (spelling.encode(errors="replace"),))
        return [number for (number,) in found]

    def entries(self) -> dict[Row, int]:
        return {marshal.loads(entry): number for number, entry in self._db.execute("SELECT id, entry FROM skills")}
