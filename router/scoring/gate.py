"""The one place that says whether a skill may be named."""

from router.catalog import MANUAL_ONLY, strongest_barrier
from router.index.profile import Profile
from router.learning.history import Muted
from router.scoring.reasons import Barrier

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from router.catalog.source import Source


class Gate:
    def __init__(
        self,
        source: "Source | None",
        switches: dict[str, list[str]],
        muted: set[str],
        in_conversation: "Callable[[Profile], Barrier | None] | None" = None,
        team_muted: list[str] | None = None,
    ) -> None:
        """`switches` are the source's settings. `in_conversation` knows what the host has not loaded."""
        self._source = source
        self._switches = switches
        self._muted = Muted(muted)
        self._team_muted = Muted(team_muted or [])
        self._in_conversation = in_conversation

    def barrier(self, profile: Profile) -> Barrier | None:
        if mute := self._muted.cause(profile.name):
            return Barrier("muted", skill=mute)
        if mute := self._team_muted.cause(profile.name):
            return Barrier("muted_by_team", skill=mute)
        if "unreadable" in profile.traits:
            return Barrier("unreadable", cause=profile.problem)
        setting = self._source.barrier(profile.entry, profile.alias, self._switches) if self._source else ""
        strongest = strongest_barrier(setting, "manual_only" in profile.traits)
        if strongest == MANUAL_ONLY:
            return Barrier("manual_only")
        if strongest:
            return Barrier("host_setting", cause=strongest)
        return self._in_conversation(profile) if self._in_conversation else None

    def is_muted(self, name: str) -> bool:
        return bool(self._muted.cause(name) or self._team_muted.cause(name))

    def competes(self, profile: Profile) -> bool:
        """A manual-only skill is scored, so that a lesser one does not take its messages."""
        barrier = self.barrier(profile)
        return not barrier or barrier.code == "manual_only"


# For skills that no host has loaded, such as a registry's rows.
OPEN_GATE = Gate(None, {}, set())
