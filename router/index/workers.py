"""Profiles many skill files, on several cores where that pays."""

import functools
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from router.catalog.entry import Entry
from router.index.profile import Profile
from router.index.profiling import read_profile
from router.lexicon.store import Lexicon

FILES_PER_WORKER = 200
MOST_WORKERS = 4


def read_profiles(entries: list[Entry], lexicon_path: str, uses_workers: bool) -> Iterator[Profile]:
    workers = min(MOST_WORKERS, os.cpu_count() or 1, len(entries) // FILES_PER_WORKER)
    if workers < 2 or not uses_workers:
        lexicon = Lexicon(lexicon_path)
        yield from (read_profile(entry, lexicon) for entry in entries)
        return
    # Spawned, not forked: a forked worker would keep the builder's lock if the builder were killed.
    with ProcessPoolExecutor(workers, get_context("spawn"), _exit_with_parent) as pool:
        yield from map(Profile, entries, pool.map(functools.partial(_packed, lexicon_path), entries, chunksize=25))


def _exit_with_parent() -> None:
    import multiprocessing
    import threading

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


_lexicon = functools.cache(Lexicon)


def _packed(lexicon_path: str, entry: Entry) -> bytes:
    return bytes(read_profile(entry, _lexicon(lexicon_path)).packed)
