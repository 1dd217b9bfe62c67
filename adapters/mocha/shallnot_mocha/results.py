"""What Mocha's `json` reporter writes. Unlike its XML, it tells a retry and a dry run from a pass."""

from typing import Any, BinaryIO

import msgspec

from shallnot.api import Case, Outcome, Results, Suite
from shallnot_javascript.results import plain, read_json, short_names

_HOOKS = ('"before ', '"after ', "Uncaught error outside test suite")


class _Test(msgspec.Struct, rename="camel"):
    title: str
    full_title: str
    file: str | None = None
    #: Missing if its function was never called.
    duration: float | None = None
    current_retry: int = 0
    err: dict[str, Any] = {}


class _Run(msgspec.Struct):
    passes: list[_Test]
    pending: list[_Test]
    failures: list[_Test]


def read(file: BinaryIO, path: str) -> Results:
    return read_json(file, path, "mocha --reporter=json", _Run, _results)


def _results(run: _Run, path: str) -> Results:
    by_outcome = {Outcome.PASSED: run.passes, Outcome.SKIPPED: run.pending, Outcome.FAILED: run.failures}
    names = short_names(test.file or "" for tests in by_outcome.values() for test in tests)
    cases = [
        _case(test, outcome, names[test.file or ""])
        for outcome, tests in by_outcome.items()
        for test in tests
    ]
    return Results(path=path, cases=tuple(cases), producer="mocha")


def _case(test: _Test, outcome: Outcome, file_name: str) -> Case:
    message = plain(str(test.err.get("message", "")))
    if outcome is Outcome.PASSED and test.duration is None:
        outcome, message = Outcome.NOT_RUN, "it was a dry run"
    return Case(
        name=test.full_title,
        classname=file_name,
        suite=Suite(name=file_name),
        outcome=outcome,
        message=message,
        file=test.file or "",
        flaky=outcome is Outcome.PASSED and test.current_retry > 0,
        stops_others=outcome is Outcome.FAILED and test.title.startswith(_HOOKS),
    )
