"""Sums up replayed conversations by skill, with the command that fixes each fault."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from router.hosts import agent_named
from router.hosts.host import Host
from router.replay.outcomes import Outcome, Replayed, Use, Verdict
from router.replay.transcript_files import Source
from router.system.shell import command_line

# A skill is noisy if it is named in vain in this many conversations, and for this share of a project's messages,
NOISY_CONVERSATIONS = 3
NOISY_SHARE = 0.02
# and invoked in fewer than this share of the conversations in which it is named.
SELDOM = 0.25


@dataclass
class Miss:
    message: str
    named: list[str]  # In its place.
    fix: str | None


@dataclass
class SkillFindings:
    """For one skill in one project."""

    skill: str
    project: str
    named: int = 0  # Messages.
    named_in: int = 0  # Conversations.
    unused_in: int = 0  # Those of them in which it was never invoked.
    caught: int = 0
    missed: list[Miss] = field(default_factory=list)
    unused_example: str = ""  # The message with its lowest score in those conversations.
    unused_score: float | None = None
    unused_rule: str | None = None  # The rule that named it there.
    is_noisy: bool = False
    noise_fix: str | None = None


@dataclass
class Findings:
    conversations: int
    messages: int
    named: int
    verdicts: dict[str, int]
    skills: list[SkillFindings]


def sum_up(conversations: list[Replayed], usual_host: Host) -> Findings:
    """`usual_host` is what a command means where the user stands."""
    by_root = defaultdict(list)
    for conversation in conversations:
        by_root[Host(conversation.source.folder).root].append(conversation)
    skills = []
    for root, own in by_root.items():
        skills += _Project(root, usual_host).sum_up(own)
    outcomes = [outcome for conversation in conversations for outcome in conversation.outcomes]
    verdicts = Counter(use.verdict for outcome in outcomes for use in outcome.uses)
    return Findings(
        conversations=len(conversations),
        messages=len(outcomes),
        named=sum(bool(outcome.named) for outcome in outcomes if not outcome.is_command),
        verdicts={verdict.value: verdicts[verdict] for verdict in Verdict},
        skills=sorted(skills, key=lambda found: (-found.named, found.skill, found.project)),
    )


class _Project:
    def __init__(self, root: str, usual_host: Host) -> None:
        self._root = root
        self._usual_host = usual_host
        self._skills: dict[str, SkillFindings] = {}
        self._named_at: dict[str, Source] = {}

    def sum_up(self, conversations: list[Replayed]) -> list[SkillFindings]:
        for conversation in conversations:
            self._count_names(conversation)
            for outcome in conversation.outcomes:
                for use in outcome.uses:
                    self._count_use(use, outcome, conversation.source)
        messages = sum(len(conversation.outcomes) for conversation in conversations)
        for found in self._skills.values():
            found.is_noisy = _is_noisy(found, messages)
            if found.is_noisy:
                found.noise_fix = self._command(self._named_at[found.skill], "mute", found.skill)
        return list(self._skills.values())

    def _of(self, skill: str) -> SkillFindings:
        return self._skills.setdefault(skill, SkillFindings(skill, self._root))

    def _count_names(self, conversation: Replayed) -> None:
        invoked = {use.skill for outcome in conversation.outcomes for use in outcome.uses}
        naming = defaultdict(list)
        for outcome in conversation.outcomes:
            if not outcome.is_command:
                for skill in outcome.named:
                    naming[skill].append(outcome)
        for skill, outcomes in naming.items():
            found = self._of(skill)
            found.named += len(outcomes)
            found.named_in += 1
            self._named_at[skill] = conversation.source
            # Where a close rival was invoked, the note did its job.
            if skill in invoked or any(invoked.intersection(outcome.rivals) for outcome in outcomes):
                continue
            found.unused_in += 1
            weakest = min(outcomes, key=lambda outcome: outcome.score)
            if found.unused_score is None or weakest.score < found.unused_score:
                found.unused_score = weakest.score
                found.unused_example = weakest.request
                found.unused_rule = weakest.rules.get(skill)

    def _count_use(self, use: Use, outcome: Outcome, source: Source) -> None:
        if use.verdict == Verdict.CAUGHT:
            self._of(use.skill).caught += 1
        elif use.verdict == Verdict.MISSED:
            fix = self._command(source, "teach", use.skill, outcome.request) if use.is_teachable else None
            self._of(use.skill).missed.append(Miss(outcome.request, outcome.named, fix))

    def _command(self, source: Source, verb: str, *arguments: str) -> str:
        """As it must be typed where the user stands."""
        words = ["sm", verb]
        if source.host != self._usual_host.name or not self._usual_host.is_default:
            words += ["--host", source.host]
        if any(argument.startswith("-") for argument in arguments):
            words.append("--")
        command = command_line([*words, *arguments])
        there = agent_named(source.host, source.folder)
        here = agent_named(source.host, self._usual_host.project)
        return command if there.key == here.key else f"({command_line(['cd', source.folder])} && {command})"


def _is_noisy(found: SkillFindings, messages: int) -> bool:
    is_frequent = found.unused_in >= NOISY_CONVERSATIONS and found.named >= NOISY_SHARE * messages
    return is_frequent and found.named_in - found.unused_in < SELDOM * found.named_in
