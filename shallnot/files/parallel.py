"""Spreads a large read over the cores."""

import contextlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any
lazy import multiprocessing
lazy from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

# Below this many files, starting workers costs more than they save.
_WORTH_WORKERS = 200
_MOST_WORKERS = 8

_job: Callable[[str], Any]


def can_share_work() -> bool:
    # Workers are forked, since plugins' functions need not be importable by name. That is safe on Linux.
    return sys.platform == "linux" and (os.process_cpu_count() or 1) > 1


def in_background[Item](items: Iterator[Item]) -> Iterator[Item]:
    """Has another process start on a generator at once.

    If that fails, the items only come to an early end.
    """
    reading, writing = os.pipe()
    if os.fork() == 0:
        try:
            # Whoever waits for this program's output must not have to wait for this process too.
            os.closerange(0, 3)
            os.close(reading)
            # A thread does the writing, so that a full pipe does not hold up the work.
            with open(writing, "wb") as pipe, ThreadPoolExecutor(1) as writer:
                for item in items:
                    writer.submit(pipe.write, pickle.dumps(item))
        finally:
            os._exit(0)
    os.close(writing)
    return _items_in(reading)


def _items_in(descriptor: int) -> Iterator[Any]:
    with open(descriptor, "rb") as pipe, contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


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
