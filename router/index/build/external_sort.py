"""Groups more records by key than memory should hold."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

RECORDS_AT_ONCE = 500_000
# Ranges are cut by a sample of each run's keys.
SAMPLES_PER_RUN = 1_000


class ExternalSort:
    """Takes arrays of records that have a field named "key", and keeps them in sorted runs on disk."""

    def __init__(self, stem: Path) -> None:
        """The runs' files are named after `stem`. The caller deletes them."""
        self._stem = stem
        self._waiting: list[NDArray[Any]] = []
        self._waiting_size = 0
        self._runs: list[Path] = []
        self._samples: list[NDArray[Any]] = []

    def add(self, records: NDArray[Any]) -> None:
        self._waiting.append(records)
        self._waiting_size += len(records)
        if self._waiting_size >= RECORDS_AT_ONCE:
            self._write_run()

    def ranges(self) -> Iterator[NDArray[Any]]:
        """All the records of one range of keys after another, in rising order. A range itself is not sorted."""
        self._write_run()
        if not self._runs:
            return
        samples = np.sort(np.concatenate(self._samples))
        bounds = np.unique(samples[SAMPLES_PER_RUN::SAMPLES_PER_RUN])
        cuts = {run: _cuts(run, bounds) for run in self._runs}
        for at in range(len(bounds) + 1):
            records = np.concatenate([_read(run, cuts[run][at], cuts[run][at + 1]) for run in self._runs])
            if len(records):
                yield records

    def _write_run(self) -> None:
        if not self._waiting_size:
            return
        records = np.concatenate(self._waiting)
        self._waiting = []
        self._waiting_size = 0
        records = records.take(np.argsort(records["key"]))
        self._samples.append(records["key"][:: RECORDS_AT_ONCE // SAMPLES_PER_RUN].copy())
        self._runs.append(Path(f"{self._stem}.{len(self._runs)}.npy"))
        np.save(self._runs[-1], records)


def _cuts(run: Path, bounds: NDArray[Any]) -> list[int]:
    keys = np.load(run)["key"]
    return [0, *np.searchsorted(keys, bounds).tolist(), len(keys)]


def _read(run: Path, start: int, end: int) -> NDArray[Any]:
    return np.array(np.load(run, mmap_mode="r")[start:end])
