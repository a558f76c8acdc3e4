"""Terms learnt from use and from corrections: one file for each project in $SM_HOME/learnt.

After a header, each line holds a hashed term, its votes, when it was last voted on, and the skill.
The lines are sorted, so that a message finds and changes its own few without parsing the rest.
"""

import os
import time
from bisect import bisect_left
from hashlib import blake2s

from router.catalog import Stamp, stamp
from router.errors import UserError
from router.storage import home, private_path
from router.storage.cache import Memo, is_hash
from router.storage.documents import data_lock, read_bytes
from router.storage.files import remove, write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

FOLDER = "learnt"
HEADER = "skill-matcher learnt terms, format 1"
HALF_LIFE_SECONDS = 45 * 86_400
KEPT_SECONDS = 2 * HALF_LIFE_SECONDS
MOST_VOTES = 4
# A full file is cut well below its limit, so that the next write need not sort it again.
MOST_TERMS, TERMS_AFTER_A_CUT = 5_000, 4_500
# An invocation, and a correction, which is deliberate.
USE_VOTES, CORRECTION_VOTES = 1, 3

# For each hashed term, one skill's votes and when they were cast.
Votes = dict[str, tuple[int, int]]


class Learnt:
    def __init__(self, key: str, project: str) -> None:
        """With no key, nothing is known and nothing is stored."""
        # Keyed by install and by project, so a stored term means nothing anywhere else.
        self._key = blake2s(os.fsencode(f"{key}\n{project}")).digest() if key else b""
        hashes: dict[str, str] = Memo(self._hash, 2_000)
        self.hash = hashes.__getitem__
        self.name = self.hash("")  # Stands for the project in the names of files.
        self.problem = ""
        self._file = f"{self.name}.tsv"
        self._lines: list[str] = []
        self._stamp: Stamp | None = None  # The file's, while the lines are as it holds them.
        self._declined: dict[str, list[str]] = {}  # Skills by hashed term, which the lines do not show yet.

    @property
    def has_key(self) -> bool:
        return bool(self._key)

    def _hash(self, term: str) -> str:
        return blake2s(term.encode(errors="replace"), key=self._key, digest_size=6).hexdigest()

    def hashed(self, terms: list[str]) -> list[str]:
        return list(map(self.hash, terms)) if self._key else []

    def read(self) -> None:
        self._declined = {}
        now = stamp(home(FOLDER, self._file))
        if now == self._stamp and not self.problem:
            return
        self._lines, self._stamp, self.problem = [], now, ""
        try:
            self._lines = read_lines(self._file)
        except UserError as error:
            self._give_up(error)

    def _give_up(self, error: UserError) -> None:
        self.problem = f"{error}. Learning is off in this project until it is mended or deleted."

    def votes(self, terms: list[str]) -> dict[str, dict[str, float]]:
        """For each skill, its votes on those of the terms that have any, faded by age."""
        found: dict[str, dict[str, float]] = {}
        if not self._lines and not self._declined:
            return found
        now = time.time()
        try:
            for term in terms:
                hashed = self.hash(term)
                if hashed in self._declined:
                    self._count_votes([hashed], self._declined.pop(hashed), _after_a_decline)
                for line in self._lines_of(hashed):
                    _, votes, at, skill = parse_line(line, self._file)
                    if now - at < KEPT_SECONDS:
                        found.setdefault(skill, {})[term] = votes * 0.5 ** (max(0, now - at) / HALF_LIFE_SECONDS)
        except UserError as error:
            self._give_up(error)
        return found

    def _lines_of(self, hashed: str) -> list[str]:
        return self._lines[bisect_left(self._lines, hashed) : bisect_left(self._lines, f"{hashed}\n")]

    def learn(self, hashes: list[str], skill: str, votes: int) -> None:
        """Votes for the skill on these terms, or with a negative number against. A change of mind starts afresh."""
        self._vote(hashes, [skill], lambda earlier: votes + earlier if earlier * votes > 0 else votes)

    def decline(self, hashes: list[str], skills: list[str]) -> None:
        """A vote against each skill, except on terms where the user has spoken for it."""
        self._declined = {}
        self._vote(hashes, skills, _after_a_decline)

    def decline_in_memory(self, hashes: list[str], skills: list[str]) -> None:
        """For the message at hand, which should not wait for the disk. A term is counted when it is looked up."""
        self._declined = dict.fromkeys(hashes, skills)

    def forgive(self, hashes: list[str], skill: str) -> None:
        """Takes back the declines on these terms. It adds no vote, and leaves what may be a correction."""
        if any(line.endswith(f"\t{skill}") for hashed in hashes for line in self._lines_of(hashed)):
            self._vote(hashes, [skill], lambda earlier: 0 if -CORRECTION_VOTES < earlier < 0 else None)

    def _vote(self, hashes: list[str], skills: list[str], total_after: "Callable[[int], int | None]") -> None:
        """`total_after` gives a term's new votes from its old ones, or None to leave it."""
        with data_lock():
            self._lines = read_lines(self._file)
            self._count_votes(hashes, skills, total_after)
            if len(self._lines) > MOST_TERMS:
                newest = sorted(self._lines, key=lambda line: -parse_line(line, self._file)[2])
                self._lines = sorted(newest[:TERMS_AFTER_A_CUT])
            write_lines(self._file, self._lines)
            self._stamp = stamp(home(FOLDER, self._file))

    def _count_votes(
        self, hashes: list[str], skills: list[str], total_after: "Callable[[int], int | None]"
    ) -> None:
        now = int(time.time())
        for hashed in dict.fromkeys(hashes):
            kept = {skill: cast for skill, cast in self._cast_on(hashed).items() if now - cast[1] < KEPT_SECONDS}
            for skill in skills:
                total = total_after(kept.get(skill, (0, 0))[0])
                if total is not None:
                    kept[skill] = max(-MOST_VOTES, min(MOST_VOTES, total)), now
            self._replace(hashed, kept)

    def _cast_on(self, hashed: str) -> dict[str, tuple[int, int]]:
        """Each skill's votes on the term, and when they were cast."""
        rows = [parse_line(line, self._file) for line in self._lines_of(hashed)]
        return {skill: (votes, at) for _, votes, at, skill in rows}

    def _replace(self, hashed: str, cast: dict[str, tuple[int, int]]) -> None:
        self._stamp = None
        start = bisect_left(self._lines, hashed)
        lines = [f"{hashed}\t{votes}\t{at}\t{skill}" for skill, (votes, at) in cast.items() if votes]
        self._lines[start : start + len(self._lines_of(hashed))] = sorted(lines)

    def snapshot(self, hashes: list[str], skill: str) -> Votes:
        """What `restore` needs to take back later votes on these terms."""
        return {hashed: self._cast_on(hashed).get(skill, (0, 0)) for hashed in hashes}

    def restore(self, snapshots: dict[str, Votes]) -> None:
        """Puts back each skill's votes, but not on a term that has been forgotten since."""
        with data_lock():
            self._lines = read_lines(self._file)
            for skill, snapshot in snapshots.items():
                for hashed, earlier in snapshot.items():
                    cast = self._cast_on(hashed)
                    if skill in cast:
                        self._replace(hashed, {**cast, skill: earlier})
            write_lines(self._file, self._lines)

    def placeholder(self, name: str) -> str:
        """Stands for a skill that was only proposed: its name is made of the user's words, and is not stored."""
        return f"?{self.hash(name)}"

    def adopt(self, name: str) -> None:
        """Gives a skill that now exists what was learnt for its placeholder."""
        with data_lock():
            proposed = self.placeholder(name)
            write_lines(self._file, sorted(line.replace(proposed, name) for line in read_lines(self._file)))

    def drop_old_terms(self) -> None:
        if not self._lines:
            return
        with data_lock():
            lines = read_lines(self._file)
            kept = [line for line in lines if time.time() - parse_line(line, self._file)[2] < KEPT_SECONDS]
            if kept != lines:
                write_lines(self._file, kept)


def _after_a_decline(earlier: int) -> int | None:
    return earlier - 1 if earlier <= 0 else None


def skills_learnt() -> set[str]:
    return {parse_line(line, file)[3] for file in _files() for line in read_lines(file)}


def forget(skill: str | None) -> int:
    """Clears one skill's terms, or all, in every project. Returns how many there were."""
    forgotten = 0
    with data_lock():
        for file in _files():
            if skill:
                lines = read_lines(file)
                kept = [line for line in lines if parse_line(line, file)[3] != skill]
                forgotten += len(lines) - len(kept)
            else:  # To forget everything is to ask for even a damaged file to go.
                kept = []
                forgotten += max(0, (read_bytes(FOLDER, file) or b"").count(b"\n") - 1)
            write_lines(file, kept)
    return forgotten


def expire_learnt() -> None:
    """Clears the projects that have been left."""
    for file in _files():
        if time.time() - os.path.getmtime(home(FOLDER, file)) > KEPT_SECONDS:
            remove(home(FOLDER, file))


def _files() -> list[str]:
    if not os.path.isdir(home(FOLDER)):
        return []
    return [name for name in os.listdir(home(FOLDER)) if name.endswith(".tsv") and is_hash(name[:-4])]


def read_lines(file: str) -> list[str]:
    content = read_bytes(FOLDER, file)
    if not content:
        return []
    lines = content.decode(errors="replace").split("\n")
    if lines[0] != HEADER or lines[-1]:
        raise UserError(f"{home(FOLDER, file)} is damaged, or a later release wrote it")
    return lines[1:-1]


def parse_line(line: str, file: str) -> tuple[str, int, int, str]:
    try:
        hashed, votes, at, skill = line.split("\t")
        return hashed, int(votes), int(at), skill
    except ValueError as error:
        raise UserError(f"{home(FOLDER, file)} has a damaged line") from error


def write_lines(file: str, lines: list[str]) -> None:
    if lines:
        write_atomically(private_path(FOLDER, file), "\n".join([HEADER, *lines, ""]).encode())
    else:
        remove(home(FOLDER, file))
