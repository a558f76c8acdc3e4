"""Terms learnt from use and from corrections: one file for each project in $SM_HOME/learnt.

After a header, each line holds a hashed term, its votes, when it was last voted on, and the skill.
The format is lines so that a message can find its own few terms without parsing the rest.
"""

import os
import time

# hashlib would load OpenSSL, which takes a third of the hook's budget.
from _blake2 import blake2s

from router.errors import UserError
from router.storage.documents import data_lock, read_bytes
from router.storage.files import remove, write_atomically
from router.storage.home import home, private_path

FOLDER = "learnt"
HEADER = b"skill-matcher learnt terms, format 1\n"
HALF_LIFE_SECONDS = 45 * 86_400
KEPT_SECONDS = 2 * HALF_LIFE_SECONDS
MOST_VOTES = 4
MOST_TERMS = 5_000
# An invocation, and a correction, which is deliberate.
USE_VOTES, CORRECTION_VOTES = 1, 3

# By hashed term and skill: the votes, and when.
Votes = dict[tuple[str, str], tuple[int, int]]


class Learnt:
    def __init__(self, key: str, project: str) -> None:
        """With no key, nothing is known and nothing can be hashed."""
        # Keyed by install and by project, so a stored term means nothing anywhere else.
        self._key = blake2s(os.fsencode(f"{key}\n{project}")).digest() if key else b""
        self.name = self.hash("")  # Stands for the project in the names of files.
        self._file = f"{self.name}.tsv"
        self.problem = ""

    def hash(self, term: str) -> str:
        return blake2s(term.encode(), key=self._key, digest_size=6).hexdigest()

    def hashed(self, terms: list[str]) -> list[str]:
        return [self.hash(term) for term in terms] if self._key else []

    def votes(self, terms: list[str]) -> dict[str, dict[str, float]]:
        """For each skill, its votes on those of the terms that have any, faded by age."""
        found: dict[str, dict[str, float]] = {}
        try:
            content = _content(self._file)
            for term in terms if len(content) > len(HEADER) else ():
                mark = f"\n{self.hash(term)}\t".encode()
                # The lines are sorted, so one term's stand together.
                start = content.find(mark)
                while start >= 0 and content.startswith(mark, start):
                    end = content.find(b"\n", start + 1)
                    for (_, skill), (votes, at) in _parsed([content[start + 1 : end]], self._file).items():
                        found.setdefault(skill, {})[term] = votes * 0.5 ** (
                            max(0, time.time() - at) / HALF_LIFE_SECONDS
                        )
                    start = end
        except UserError as error:
            self.problem = f"{error}. Learning is off in this project until it is mended or deleted."
        return found

    def learn(self, hashes: list[str], skill: str, votes: int) -> None:
        """Votes for the skill on these terms, or with a negative number against. A change of mind starts afresh."""
        with data_lock():
            stored = _read(self._file)
            for term in hashes:
                earlier = stored.get((term, skill), (0, 0))[0]
                total = votes + (earlier if earlier * votes > 0 else 0)
                stored[term, skill] = max(-MOST_VOTES, min(MOST_VOTES, total)), int(time.time())
            _write(self._file, stored)

    def decline(self, hashes: list[str], skills: list[str]) -> None:
        """A vote against each skill, except on terms where the user has spoken for it."""
        with data_lock():
            stored = _read(self._file)
            for key in [(term, skill) for term in hashes for skill in skills]:
                earlier = stored.get(key, (0, 0))[0]
                if earlier <= 0:
                    stored[key] = max(-MOST_VOTES, earlier - 1), int(time.time())
            _write(self._file, stored)

    def forgive(self, hashes: list[str], skill: str) -> None:
        """Takes back the declines on these terms. It adds no vote, and leaves what may be a correction."""
        if f"\t{skill}\n".encode() not in _content(self._file):
            return
        with data_lock():
            stored = _read(self._file)
            declined = [term for term in hashes if -CORRECTION_VOTES < stored.get((term, skill), (0, 0))[0] < 0]
            for term in declined:
                del stored[term, skill]
            if declined:
                _write(self._file, stored)

    def placeholder(self, name: str) -> str:
        """Stands for a skill that was only proposed: its name is made of the user's words, and is not stored."""
        return f"?{self.hash(name)}"

    def adopt(self, name: str) -> None:
        """Gives a skill that now exists what was learnt for its placeholder."""
        with data_lock():
            stored, proposed = _read(self._file), self.placeholder(name)
            _write(
                self._file, {(term, name if skill == proposed else skill): v for (term, skill), v in stored.items()}
            )


def skills_learnt() -> set[str]:
    return {skill for file in _files() for _, skill in _read(file)}


def forget(skill: str | None) -> int:
    """Clears one skill's terms, or all, in every project. Returns how many there were."""
    forgotten = 0
    with data_lock():
        for file in _files():
            # To forget everything is to ask for even a damaged file to go.
            stored = _read(file) if skill else {}
            kept = {key: value for key, value in stored.items() if key[1] != skill}
            forgotten += (
                len(stored) - len(kept) if skill else max(0, (read_bytes(FOLDER, file) or b"").count(b"\n") - 1)
            )
            _write(file, kept)
    return forgotten


def expire_learnt() -> None:
    """Old terms are dropped whenever a file is written. This clears the projects that have been left."""
    for file in _files():
        if time.time() - os.path.getmtime(home(FOLDER, file)) > KEPT_SECONDS:
            remove(home(FOLDER, file))


def _files() -> list[str]:
    return (
        [name for name in os.listdir(home(FOLDER)) if name.endswith(".tsv")] if os.path.isdir(home(FOLDER)) else []
    )


def _content(file: str) -> bytes:
    content = read_bytes(FOLDER, file) or HEADER
    if not content.startswith(HEADER) or not content.endswith(b"\n"):
        raise UserError(f"{home(FOLDER, file)} is damaged, or a later release wrote it")
    return content


def _read(file: str) -> Votes:
    return _parsed(_content(file).split(b"\n")[1:-1], file)


def _parsed(lines: list[bytes], file: str) -> Votes:
    """Leaves out the terms that have aged out."""
    try:
        rows = (line.decode().split("\t") for line in lines)
        oldest = time.time() - KEPT_SECONDS
        return {(term, skill): (int(votes), int(at)) for term, votes, at, skill in rows if int(at) > oldest}
    except ValueError as error:
        raise UserError(f"{home(FOLDER, file)} has a damaged line") from error


def _write(file: str, stored: Votes) -> None:
    newest = sorted(stored.items(), key=lambda item: -item[1][1])[:MOST_TERMS]
    lines = sorted(f"{term}\t{votes}\t{at}\t{skill}\n" for (term, skill), (votes, at) in newest)
    if lines:
        write_atomically(private_path(FOLDER, file), HEADER + "".join(lines).encode())
    else:
        remove(home(FOLDER, file))
