"""Replays many conversations, on several cores where that pays."""

import gc
import multiprocessing
import os
from collections import defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from copy import deepcopy
from dataclasses import replace

from router.hosts.host import Host
from router.index.build.workers import MOST_WORKERS, _exit_with_parent
from router.learning.memory import Background
from router.replay.outcomes import Replayed
from router.replay.routing import replay_batch
from router.replay.transcript_files import Source

BATCH = 10
CONVERSATIONS_PER_WORKER = 20
OBJECTS_BETWEEN_COLLECTIONS = 50_000

# A project's root, and some of its conversations.
Batch = tuple[str, list[Source]]
Backgrounds = defaultdict[str, Background]


def replay_all(sources: list[Source], since: str) -> Iterator[Replayed]:
    """Each project's background starts empty and builds up.

    With workers, a batch starts without what the few batches just before it add.
    """
    backgrounds: Backgrounds = defaultdict(Background)
    workers = min(MOST_WORKERS, os.cpu_count() or 1, len(sources) // CONVERSATIONS_PER_WORKER)
    if workers < 2:
        for root, batch in _batches(sources):
            yield from _added(replay_batch(batch, backgrounds[root], since), backgrounds[root])
        return
    pending: deque[tuple[str, Future[list[Replayed]]]] = deque()
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker) as pool:
        for root, batch in _batches(sources):
            # A copy, because another thread sends it later.
            pending.append((root, pool.submit(replay_batch, batch, deepcopy(backgrounds[root]), since)))
            if len(pending) > workers + 1:
                oldest, future = pending.popleft()
                yield from _added(future.result(), backgrounds[oldest])
        for root, future in pending:
            yield from _added(future.result(), backgrounds[root])


def _start_worker() -> None:
    _exit_with_parent()
    # Scoring makes many small objects, and the usual search for cycles among them takes a tenth of the time.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


def add_samples(conversation: Replayed, background: Background) -> None:
    for sample in conversation.samples:
        background.add(sample.message, sample.stems, sample.cosines)


def _added(conversations: list[Replayed], background: Background) -> list[Replayed]:
    for conversation in conversations:
        add_samples(conversation, background)
    return conversations


def _batches(sources: list[Source]) -> Iterator[Batch]:
    by_root = defaultdict(list)
    for source in sources:
        by_root[Host(source.folder).root].append(source)
    for root, own in by_root.items():
        for start in range(0, len(own), BATCH):
            yield root, own[start : start + BATCH]


def without_repeats(conversations: list[Replayed]) -> list[Replayed]:
    """Each prompt once: a host copies a resumed conversation into a new file, and may write a record twice."""
    seen = set()
    kept = []
    for conversation in conversations:
        outcomes = []
        root = Host(conversation.source.folder).root
        for outcome in conversation.outcomes:
            has_time = bool(outcome.identity[0])
            if not has_time or (root, outcome.identity) not in seen:
                outcomes.append(outcome)
            seen.add((root, outcome.identity))
        if outcomes:
            kept.append(replace(conversation, outcomes=outcomes))
    return kept
