"""What is usual in a project's messages. A word or a skill that matches most of them says nothing about one."""

from router.learning.learnt import KEPT_SECONDS, Learnt
from router.storage.cache import read_cached
from router.storage.home import home
from router.storage.kept import Kept, expire

FOLDER = "backgrounds"
# A new project counts as having had this many messages about nothing.
PRIOR_MESSAGES = 5
# At this many, all counts are halved, so that the background follows the work and stays small.
MOST_MESSAGES = 150


class Background:
    """Stems are hashed as learnt terms are."""

    def __init__(self) -> None:
        self.messages = 0.0
        self.stems: dict[str, float] = {}  # How many messages held each.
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


def read_background(project: Learnt) -> Background:
    background = Background()
    vars(background).update(read_cached(home("cache", FOLDER, project.name)) or {})
    return background


def kept_background(project: Learnt, background: Background) -> Kept:
    return Kept(background, FOLDER, project.name)


def expire_backgrounds(seconds: float = KEPT_SECONDS) -> None:
    expire(FOLDER, seconds)
