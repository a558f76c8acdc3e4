"""The Python API: a catalogue of skills, and a router over it. Refusals raise UserError."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, cast

from router.catalog.catalogue import Broken, Listing, SkillInfo
from router.errors import UserError
from router.hosts import host_named
from router.hosts.host import Host
from router.hosts.roots import Roots
from router.hosts.trust import trusted_part
from router.index.build.builder import build_in_memory
from router.index.library import open_after_building
from router.jobs.turns import read_message
from router.language.request import Request
from router.learning.memory import Memory
from router.rules.book import RuleBook, read_rules
from router.scoring.gate import Gate
from router.scoring.query import Context
from router.scoring.scorer import Scorer
from router.scoring.under_rules import decide_with_rules

__all__ = ["Broken", "Catalogue", "Match", "Router", "SkillInfo", "Standing", "UserError"]

Path = str | os.PathLike[str]
# The analyser has one stemmer, which keeps state.
_SCORING = threading.Lock()


class Catalogue(Listing):
    """The skills in `roots`, in order; or with no roots, those that `host` would load in `project`.

    A skill that `include` refuses is in no list, and cannot be read, called or routed to. A project's
    skills wait until its folder is trusted, and `held_back` names their files.
    """

    def __init__(
        self,
        roots: Iterable[Path] | Path | None = None,
        include: Callable[[SkillInfo], object] | None = None,
        *,
        host: str = "claude",
        project: Path = "",
    ) -> None:
        self._host: Host | None = None
        if roots is None:
            self._host = host_named(host, os.fspath(project))
            source, held_back = trusted_part(self._host)
        else:
            folders = [roots] if isinstance(roots, str | os.PathLike) else roots
            source, held_back = Roots([os.fspath(folder) for folder in folders]), []
        super().__init__(source, include, held_back)


@dataclass(frozen=True)
class Standing:
    skill: str
    score: float
    trigger: float
    intent: float
    domain: float


@dataclass(frozen=True)
class Match:
    action: Literal["use", "hint", "none"]
    skill: str | None
    score: float
    reason: str
    ranking: tuple[Standing, ...]
    also: list[str] = field(default_factory=list, hash=False)  # Skills for the message's other tasks.
    alternatives: list[str] = field(default_factory=list, hash=False)  # Close rivals of `skill`.


class Router:
    """Scores messages against a catalogue, with the hook's scorer but no history. Threads may share it.

    A host's catalogue brings the user's and the project's rules, as they are now.
    With `cache`, the index is kept in $SM_HOME for the next process. Otherwise nothing is written there.
    """

    def __init__(self, catalogue: Catalogue, *, cache: bool = False) -> None:
        source = catalogue.as_source()
        with _SCORING:
            # Worker processes would import the embedding program again.
            library = open_after_building(source, uses_workers=False) if cache else build_in_memory(source)
        self._scorer = Scorer(library, Gate(source, library.view.switches, set()), Memory())
        self._rules = read_rules(catalogue._host, caches=cache) if catalogue._host else RuleBook([])

    @property
    def rule_problems(self) -> list[str]:
        """The rules that are skipped, each with its file and line."""
        return [problem.text for problem in self._rules.problems]

    def match(
        self,
        message: str,
        *,
        recent_files: Sequence[Path] = (),
        recent_messages: Sequence[str] = (),
        attended: bool = True,
    ) -> Match:
        """The recent files and messages are oldest first. With nobody attending, a hint is withheld."""
        context = Context([os.fspath(path) for path in recent_files], list(recent_messages))
        with _SCORING:
            read = read_message(Request(message))
            decision = decide_with_rules(message, read, context, self._scorer, self._rules, attended)
        return Match(
            action=cast('Literal["use", "hint", "none"]', decision.action),
            skill=decision.skill,
            score=decision.score,
            reason=str(decision.reason),
            ranking=tuple(Standing(c.name, c.score, **c.points) for c in decision.leaders),
            also=decision.also,
            alternatives=decision.alternatives,
        )
