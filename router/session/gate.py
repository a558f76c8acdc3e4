"""What the user has said of their skills, in any host: mutes, past use, and what was learnt."""

from router.index.library import Gate, Library
from router.index.profile import Profile
from router.learning.background import read_background
from router.learning.history import History
from router.learning.learnt import Learnt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from router.catalog.source import Source


class PersonalGate(Gate):
    def __init__(self, library: Library, source: "Source", project: str) -> None:
        super().__init__(source, library.view.switches)
        self.history = History()
        self.past_use = Learnt(self.history.key if library.view.learns else "", project)
        self.background = read_background(self.past_use)
        self._project = project

    def start_learning(self) -> None:
        """Makes this install's key, which terms are hashed under."""
        self.history.update()
        self.past_use = Learnt(self.history.key, self._project)

    def problems(self) -> list[str]:
        return list(filter(None, [self.history.problem, self.past_use.problem]))

    def last_used(self) -> dict[str, str]:
        return self.history.last_used

    def learnt(self, terms: list[str]) -> dict[str, dict[str, float]]:
        return self.past_use.votes(terms)

    def share_with(self, stem: str) -> float:
        return self.background.share_with(self.past_use.hash(stem))

    def barrier(self, profile: Profile) -> str:
        if profile.name in self.history.muted:
            return f"is muted; /sm unmute {profile.name} undoes that"
        return super().barrier(profile)
