"""Profiles many skills, on several cores where that pays. Only a few batches are in memory at a time."""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor

from router.catalog import Entry
from router.catalog.skill import Skill, read_skill
from router.index.build.profiling import profile_of
from router.index.lexicon import open_lexicon
from router.index.profile import Profile

FILES_PER_WORKER, DESCRIPTIONS_PER_WORKER = 200, 1_000
MOST_WORKERS = 4
# A batch is measured in characters. A file is not read until its batch is, so it counts as a fixed number.
BATCH_SIZE, FILE_SIZE, ENTRY_SIZE = 200_000, 4_000, 100
BATCHES_AHEAD_PER_WORKER = 4

# A skill's entry, and its description where it has no file to read.
Job = tuple[Entry, str | None]


def read_profiles(entries: list[Entry], lexicon_path: str, uses_workers: bool) -> Iterator[Profile]:
    worthwhile_workers = len(entries) // FILES_PER_WORKER if uses_workers else 0
    return _profiles([(entry, None) for entry in entries], lexicon_path, worthwhile_workers)


def described_profiles(jobs: Iterable[Job], lexicon_path: str, total: int) -> Iterator[Profile]:
    return _profiles(jobs, lexicon_path, total // DESCRIPTIONS_PER_WORKER)


def _profiles(jobs: Iterable[Job], lexicon_path: str, worthwhile_workers: int) -> Iterator[Profile]:
    workers = min(MOST_WORKERS, os.cpu_count() or 1, worthwhile_workers)
    if workers < 2:
        for batch in _batches(jobs):
            yield from _unpacked(batch, _packed_profiles(batch, lexicon_path))
        return
    pending: deque[tuple[list[Job], Future[list[bytes]]]] = deque()
    # Spawned, not forked: a forked worker would keep the builder's lock if the builder were killed.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _exit_with_parent) as pool:
        for batch in _batches(jobs):
            pending.append((batch, pool.submit(_packed_profiles, batch, lexicon_path)))
            if len(pending) > workers * BATCHES_AHEAD_PER_WORKER:
                oldest, future = pending.popleft()
                yield from _unpacked(oldest, future.result())
        for batch, future in pending:
            yield from _unpacked(batch, future.result())


def _batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch: list[Job] = []
    size = 0
    for entry, description in jobs:
        batch.append((entry, description))
        size += FILE_SIZE if description is None else ENTRY_SIZE + len(description)
        if size >= BATCH_SIZE:
            yield batch
            batch = []
            size = 0
    if batch:
        yield batch


def _unpacked(batch: list[Job], packed_profiles: list[bytes]) -> Iterator[Profile]:
    for (entry, _), packed in zip(batch, packed_profiles, strict=True):
        yield Profile(entry, packed)


def _packed_profiles(batch: list[Job], lexicon_path: str) -> list[bytes]:
    lexicon = open_lexicon(lexicon_path)
    # A registry lists many copies of one skill, and they are profiled once.
    made: dict[object, bytes] = {}
    found = []
    for entry, description in batch:
        likeness = entry.name, entry.origin, entry.path, entry.lesson, description
        if likeness not in made:
            skill = read_skill(entry.path) if description is None else Skill(description)
            made[likeness] = bytes(profile_of(entry, skill, lexicon).packed)
        found.append(made[likeness])
    return found


def _exit_with_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
