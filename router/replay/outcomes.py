"""What replaying a conversation gives."""

from dataclasses import dataclass, field
from enum import StrEnum

from router.replay.transcript_files import Source


class Verdict(StrEnum):
    """What a real invocation says about the router. Only the first two are evidence."""

    CAUGHT = "caught"
    MISSED = "missed"
    SUGGESTED = "followed_a_note"
    NO_REQUEST = "no_request"
    CALLED_BY_NAME = "called_by_name"
    LATER_STEP = "later_step"
    BARRED = "may_not_be_named"


@dataclass
class Use:
    skill: str
    at: str
    verdict: Verdict
    is_teachable: bool = False  # Whether the message, as an example, could make the router name the skill.


@dataclass
class Outcome:
    """Of one prompt."""

    identity: tuple[str, int]  # The same in a conversation that was resumed into a new file.
    request: str  # One bounded line.
    is_command: bool = False  # Its request is scored only to judge the invocation.
    named: list[str] = field(default_factory=list)
    rivals: list[str] = field(default_factory=list)
    score: float = 0.0
    reason: str = ""  # A code.
    rules: dict[str, str] = field(default_factory=dict)  # For each skill that a rule named, which rule.
    ruled_out: list[str] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)  # Hashed, and only where the first use is to be learnt.
    whole_term: str = ""  # The one among them that stands for the very request.


@dataclass
class Sample:
    """A message's share of the project's background, hashed."""

    message: str
    stems: list[str]
    cosines: dict[str, float]


@dataclass
class Replayed:
    source: Source
    outcomes: list[Outcome] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    problem: str = ""
