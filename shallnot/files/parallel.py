"""Spreads a large read over the cores."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any
lazy import multiprocessing
lazy from concurrent.futures import ProcessPoolExecutor

# Below this many files, starting workers costs more than they save.
_WORTH_WORKERS = 200
_MOST_WORKERS = 8

_job: Callable[[str], Any]


def parallel_map[Result](job: Callable[[str], Result], paths: Sequence[str]) -> list[Result]:
    """Calls `job(path)` for each path, in order. The first error, by that order, is raised."""
    workers = min(os.process_cpu_count() or 1, _MOST_WORKERS)
    # Workers are forked, since plugins' functions need not be importable by name. That is safe on Linux.
    if sys.platform != "linux" or workers == 1 or len(paths) < _WORTH_WORKERS:
        return [job(path) for path in paths]
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _take_job, (job,)) as pool:
        return list(pool.map(_run_job, paths, chunksize=50))


def _take_job(job: Callable[[str], Any]) -> None:
    global _job
    _job = job


def _run_job(path: str) -> Any:
    return _job(path)
