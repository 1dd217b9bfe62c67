"""Finds the results files, gives each to its reader, and lets the adapters correct it."""

import contextlib
import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import BinaryIO

from attrs import evolve

from shallnot.files.parallel import can_share_work
from shallnot.files.paths import distinct, files_of
from shallnot.files.tree import DiskTree, os_errors
from shallnot.model.base import MAX_RESULTS_BYTES, NoVerdictError
from shallnot.model.results import Results, ResultsReader
from shallnot.plugins.registry import Plugins, is_builtin

_HEAD_BYTES = 4096
_WORTH_READING_AHEAD = 2**19
_MOST_READ_AHEAD = 8
# A line of a file outside the project, as in a stack trace.
_SOURCE_ELSEWHERE = (
    r"""(?<![\w./:])(?:file://)?(?:/[^\s/:"']+){1,30}/([^\s/:"']+/[^\s/:"']+\.\w+(?=:\d|", line))"""
)


class ResultsFiles:
    """The results on a disk, in the formats that the plugins know."""

    def __init__(self, disk: DiskTree, plugins: Plugins) -> None:
        self._disk = disk
        self._plugins = plugins
        #: By a file's path and a reader's name, what waits for a reading that has been started.
        self._started: dict[tuple[str, str], Callable[[], Results | None]] = {}

    def read_ahead(self, patterns: Sequence[str]) -> None:
        """Has other cores start on large results, while this one reads the specs and the sources."""
        if not can_share_work():
            return
        paths = sorted({*self.find(pattern) for pattern in patterns})
        for path in paths:
            with contextlib.suppress(OSError, NoVerdictError), open(self._disk.on_disk(path), "rb") as file:
                if (
                    os.fstat(file.fileno()).st_size >= _WORTH_READING_AHEAD
                    and len(self._started) < _MOST_READ_AHEAD
                ):
                    self._start_reading(file, path)

    def _start_reading(self, file: BinaryIO, path: str) -> None:
        match self._candidates_for(file, path):
            case [reader] if reader.start_reading:
                file.seek(0)
                self._started[path, reader.name] = reader.start_reading(file, path)

    def find(self, pattern: str) -> list[str]:
        """The files that may be results: the one that the pattern names, or those with a reader's suffix."""
        suffixes = tuple(*reader.suffixes for reader in self._plugins.results_readers)
        found = files_of(self._disk, pattern)
        return [path for path in found if path == pattern or path.lower().endswith(suffixes)]

    def read_all(self, matches: Mapping[str, Sequence[str]], hint: str) -> tuple[Results, ...]:
        """Reads the files that each pattern matched. A pattern with no results is refused, with `hint`."""
        by_real_path = {}
        for path in distinct(self._disk, [*found for found in matches.values()]):
            if results := self.read(path, named=path in matches):
                by_real_path[self._disk.real(path)] = results
        causes = []
        for pattern, paths in matches.items():
            if by_real_path.keys().isdisjoint(map(self._disk.real, paths)):
                causes.append(f"{pattern}: {hint}")
        if causes:
            raise NoVerdictError("\n".join(causes))
        return tuple(by_real_path.values())

    def read(self, path: str, *, named: bool) -> Results | None:
        """One file's results, corrected. None for a file of another kind, unless the user named it."""
        with os_errors(path), open(self._disk.on_disk(path), "rb") as file:
            reading = self._choose_reader(file, path)
        if reading is None:
            if not named:
                return None
            formats = ", ".join(reader.name for reader in self._plugins.results_readers)
            raise NoVerdictError(f"holds no test results in a format that is installed ({formats})", path)
        _, results = reading
        for runner in self._plugins.runners:
            if runner.correct:
                results = runner.correct(results)
        if not (results.errors or any(case.message for case in results.cases)):
            return results
        cases = [
            evolve(case, message=self._portable(case.message)) if case.message else case
            for case in results.cases
        ]
        errors = [evolve(error, message=self._portable(error.message)) for error in results.errors]
        return evolve(results, cases=tuple(cases), errors=tuple(errors))

    def _portable(self, message: str) -> str:
        """A message that names no place on this machine."""
        for root in (f"file://{self._disk.root}/", f"{self._disk.root}/"):
            message = message.replace(root, "")
        return re.sub(_SOURCE_ELSEWHERE, r"…/\1", message)

    def explain(self, path: str) -> list[str]:
        """Says where a file that could be read departs from its format."""
        with os_errors(path), open(self._disk.on_disk(path), "rb") as file:
            reading = self._choose_reader(file, path)
            if reading is None or reading[0].explain is None:
                return []
            file.seek(0)
            return list(reading[0].explain(file, path))

    def _choose_reader(self, file: BinaryIO, path: str) -> tuple[ResultsReader, Results] | None:
        """An adapter's reader goes ahead of a built-in one. Two adapters that both read it are refused."""
        candidates = self._candidates_for(file, path)
        builtin = [reader for reader in candidates if is_builtin(self._plugins.provider_of(reader))]
        adapters = [reader for reader in candidates if reader not in builtin]
        for rank in (adapters, builtin):
            readings = []
            for reader in rank:
                file.seek(0)
                wait = self._started.pop((path, reader.name), None)
                results = wait() if wait else None
                if results is None:
                    results = reader.read(file, path)
                if results:
                    readings.append((reader, results))
            if len(readings) > 1:
                names = " and ".join(reader.name for reader, _ in readings)
                raise NoVerdictError(f"both {names} would read it; keep one of them in `plugins`", path)
            if readings:
                return readings[0]
        return None

    def _candidates_for(self, file: BinaryIO, path: str) -> list[ResultsReader]:
        head = _read_head(file, path)
        return [reader for reader in self._plugins.results_readers if reader.recognises(path, head)]


def _read_head(file: BinaryIO, path: str) -> bytes:
    if os.fstat(file.fileno()).st_size > MAX_RESULTS_BYTES:
        raise NoVerdictError(f"larger than the limit of {MAX_RESULTS_BYTES // 2**30} GiB", path)
    head = file.read(_HEAD_BYTES)
    if len(head) < _HEAD_BYTES and not head.strip():
        cause = "is empty, as a runner leaves it when it is interrupted; run the tests again"
        raise NoVerdictError(cause, path, 1)
    return head
