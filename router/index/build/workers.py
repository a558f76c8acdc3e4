"""Profiles many skills, on several cores where that pays."""

import functools
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from router.catalog.entry import Entry
from router.catalog.skill import Skill, read_skill
from router.index.build.profiling import profile_of
from router.index.profile import Profile
from router.lexicon.store import Lexicon

FILES_PER_WORKER, DESCRIPTIONS_PER_WORKER = 200, 1_000
MOST_WORKERS = 4


# A skill's entry, and its description where it has no file to read.
Job = tuple[Entry, str | None]


def read_profiles(entries: list[Entry], lexicon_path: str, uses_workers: bool) -> Iterator[Profile]:
    return _profiles(
        [(entry, None) for entry in entries], lexicon_path, len(entries) // FILES_PER_WORKER * uses_workers
    )


def described_profiles(jobs: Sequence[Job], lexicon_path: str) -> Iterator[Profile]:
    return _profiles(jobs, lexicon_path, len(jobs) // DESCRIPTIONS_PER_WORKER)


def _profiles(jobs: Sequence[Job], lexicon_path: str, worthwhile_workers: int) -> Iterator[Profile]:
    workers, entries = min(MOST_WORKERS, os.cpu_count() or 1, worthwhile_workers), (entry for entry, _ in jobs)
    if workers < 2:
        yield from map(Profile, entries, map(functools.partial(_packed, Lexicon(lexicon_path)), jobs))
        return
    # Spawned, not forked: a forked worker would keep the builder's lock if the builder were killed.
    with ProcessPoolExecutor(workers, get_context("spawn"), _exit_with_parent) as pool:
        work = functools.partial(_packed_in_worker, lexicon_path)
        yield from map(Profile, entries, pool.map(work, jobs, chunksize=max(25, len(jobs) // 200)))


def _exit_with_parent() -> None:
    import multiprocessing
    import threading

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


_lexicon = functools.cache(Lexicon)


def _packed_in_worker(lexicon_path: str, job: Job) -> bytes:
    return _packed(_lexicon(lexicon_path), job)


def _packed(lexicon: Lexicon, job: Job) -> bytes:
    entry, description = job
    return bytes(
        profile_of(entry, read_skill(entry.path) if description is None else Skill(description), lexicon).packed
    )
