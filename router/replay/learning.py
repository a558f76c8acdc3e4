"""Stores what replayed conversations teach: backgrounds, learnt terms, and when each skill was last used."""

import time
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from router.hosts.host import Host
from router.learning.history import History
from router.learning.memory import Background, read_memory
from router.learning.past_uses import PastLearnt, PastUse
from router.replay.outcomes import Replayed
from router.replay.workers import add_samples
from router.text import timestamp


@dataclass
class Gains:
    """What was not known before."""

    invocations: int = 0
    backgrounds: int = 0
    last_uses: int = 0


def learn_from(conversations: list[Replayed], history: History) -> Gains:
    """`history` had its key before the conversations were replayed."""
    by_root = defaultdict(list)
    for conversation in conversations:
        by_root[Host(conversation.source.folder).root].append(conversation)
    gains = Gains()
    for root, own in by_root.items():
        gains.invocations += PastLearnt(history.key, root).take_uses(_past_uses(own))
        gains.backgrounds += _store_background(root, own, history)
    newer = _newer_uses(conversations, history)
    if newer:
        history.update(newer)
    gains.last_uses = len(newer)
    return gains


def _past_uses(conversations: list[Replayed]) -> list[PastUse]:
    uses = []
    for conversation in conversations:
        for outcome in conversation.outcomes:
            if outcome.terms:
                at = _seconds(outcome.uses[0].at, conversation)
                uses.append(PastUse(outcome.uses[0].skill, int(at), outcome.terms, outcome.whole_term))
    return uses


def _store_background(root: str, conversations: list[Replayed], history: History) -> bool:
    """The stored one may have been made of the same messages, so the fuller of the two is kept, not their sum."""
    background = Background()
    for conversation in conversations:
        add_samples(conversation, background)
    memory = read_memory(history, root, learns=True)
    if len(background.latest) <= len(memory.background.latest):
        return False
    memory.background = background
    memory.save_background()
    return True


def _newer_uses(conversations: list[Replayed], history: History) -> dict[str, str]:
    newer: dict[str, str] = {}
    for conversation in conversations:
        for outcome in conversation.outcomes:
            for use in outcome.uses:
                at = timestamp(_seconds(use.at, conversation))
                if at > newer.get(use.skill, history.last_used.get(use.skill, "")):
                    newer[use.skill] = at
    return newer


def _seconds(at: str, conversation: Replayed) -> float:
    """The file's time stands in for one that is missing, damaged or still to come."""
    try:
        seconds = datetime.fromisoformat(at).timestamp()
    except (ValueError, OverflowError, OSError):
        seconds = 0
    now = time.time()
    return seconds if 0 < seconds <= now else min(conversation.source.changed, now)
