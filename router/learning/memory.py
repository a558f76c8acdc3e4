"""What use has taught in one project, as the scorer takes it."""

import os

from router.learning.history import History
from router.learning.learnt import KEPT_SECONDS, Learnt
from router.storage import home
from router.storage.cache import Memo, cached_files, expire, read_cached, write_cached
from router.storage.files import remove

FOLDER = "backgrounds"
# A new project counts as having had this many messages about nothing.
PRIOR_MESSAGES = 5
# At this many, all counts are halved, so that the background follows the work and stays small.
MOST_MESSAGES = 150
# By key and project. A server reads the terms again only when their file has changed.
_LEARNT: dict[tuple[str, str], Learnt] = Memo(lambda whose: Learnt(*whose), 1)


class Background:
    """What is usual in a project's messages. A word or a skill that matches most says nothing about one."""

    def __init__(self) -> None:
        self.messages = 0.0
        self.stems: dict[str, float] = {}  # How many messages held each, hashed.
        self.cosines: dict[str, float] = {}  # By skill, summed over the messages.
        self.latest: list[str] = []

    def share_with(self, stem: str) -> float:
        return self.stems.get(stem, 0) / (self.messages + PRIOR_MESSAGES)

    def usual_cosine(self, skill: str) -> float:
        return self.cosines.get(skill, 0) / (self.messages + PRIOR_MESSAGES)

    def add(self, message: str, stems: list[str], cosines: dict[str, float]) -> None:
        """A message that is merely repeated counts once."""
        if message in self.latest:
            return
        self.latest = [*self.latest[-MOST_MESSAGES:], message]
        self.messages += 1
        for stem in stems:
            self.stems[stem] = self.stems.get(stem, 0) + 1
        for skill, cosine in cosines.items():
            self.cosines[skill] = self.cosines.get(skill, 0) + cosine
        if self.messages >= MOST_MESSAGES:
            self.messages /= 2
            self.stems = {stem: count / 2 for stem, count in self.stems.items() if count > 1}
            self.cosines = {skill: total / 2 for skill, total in self.cosines.items() if total > 0.1}


class Memory:
    """As made, it knows nothing."""

    def __init__(self, key: str = "", project: str = "") -> None:
        self.project = project
        self.learnt = Learnt(key, project)
        self.background = Background()
        self.last_used: dict[str, str] = {}

    def share_with(self, stem: str) -> float:
        """The share of the project's messages that have held this stem."""
        return self.background.share_with(self.learnt.hash(stem)) if self.background.messages else 0.0

    def save_background(self) -> None:
        """Takes no lock: of two conversations that save at once, one loses a message's worth of counts."""
        write_cached((self.project, vars(self.background)), FOLDER, self.learnt.name)


def read_memory(history: History, project: str, learns: bool) -> Memory:
    memory = Memory(project=project)
    memory.learnt = _LEARNT[history.key if learns else "", project]
    memory.last_used = history.last_used
    if memory.learnt.has_key:
        memory.learnt.read()
        _, counts = read_cached(home("cache", FOLDER, memory.learnt.name)) or ("", {})
        vars(memory.background).update(counts)
    return memory


def expire_backgrounds(seconds: float = KEPT_SECONDS) -> None:
    """Also those of projects that are gone."""
    expire(FOLDER, seconds)
    for file in cached_files(FOLDER):
        project, _ = read_cached(file.path) or ("", {})
        if not os.path.isdir(project) and not file.name.endswith(".tmp"):
            remove(file.path)
