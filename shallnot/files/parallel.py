"""Spreads a large read over the cores."""

import contextlib
import os
import pickle
import sys
from collections.abc import Callable, Sequence
from typing import Any, cast
lazy import multiprocessing
lazy from concurrent.futures import ProcessPoolExecutor

# Below this many files, starting workers costs more than they save.
_WORTH_WORKERS = 200
_MOST_WORKERS = 8

_job: Callable[[str], Any]


def can_share_work() -> bool:
    # Workers are forked, since plugins' functions need not be importable by name. That is safe on Linux.
    return sys.platform == "linux" and (os.process_cpu_count() or 1) > 1


def in_background[Result](job: Callable[[], Result]) -> Callable[[], Result | None]:
    """Starts a job in another process, and gives a function that waits for it. If it fails, that is None."""
    reading, writing = os.pipe()
    worker = os.fork()
    if worker == 0:
        try:
            os.close(reading)
            with open(writing, "wb") as pipe:
                pipe.write(pickle.dumps(job()))
        finally:
            os._exit(0)
    os.close(writing)

    def result() -> Result | None:
        with open(reading, "rb") as pipe, contextlib.suppress(EOFError, pickle.UnpicklingError):
            return cast(Result, pickle.load(pipe))
        return None

    return result


def parallel_map[Result](job: Callable[[str], Result], paths: Sequence[str]) -> list[Result]:
    """Calls `job(path)` for each path, in order. The first error, by that order, is raised."""
    workers = min(os.process_cpu_count() or 1, _MOST_WORKERS)
    if not can_share_work() or len(paths) < _WORTH_WORKERS:
        return [job(path) for path in paths]
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _take_job, (job,)) as pool:
        return list(pool.map(_run_job, paths, chunksize=50))


def _take_job(job: Callable[[str], Any]) -> None:
    global _job
    _job = job


def _run_job(path: str) -> Any:
    return _job(path)
